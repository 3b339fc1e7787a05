"""Values as HTML and SVG, for notebooks, the browser board and reports."""
