"""A module for each command. Each has a Typer app named `commands`."""
