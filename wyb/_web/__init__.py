"""The browser board and the run report. Only the board needs the `web` extra."""
