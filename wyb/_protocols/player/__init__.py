"""The 2018 referee's protocol: our agents as Players, and other people's as opponents."""
