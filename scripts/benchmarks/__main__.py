"""`scripts/benchmark NAME [options]`."""

import ast
import importlib
import sys
from pathlib import Path

import typer


def summaries() -> dict[str, str]:
    """Read without importing, since some benchmarks need libraries of their own."""
    return {
        file.stem: (ast.get_docstring(ast.parse(file.read_text())) or "").partition("\n")[0]
        for file in sorted(Path(__file__).parent.glob("[!_]*.py"))
    }


def main(name: str = "--help", *arguments: str) -> None:
    known = summaries()
    if name not in known:
        print("Usage: scripts/benchmark NAME [options], where --help gives the method\n")
        print(*(f"{each:<11}{summary}" for each, summary in known.items()), sep="\n")
        sys.exit(None if name in ("-h", "--help") else f"\nThere is no benchmark {name!r}.")
    benchmark = importlib.import_module(f".{name}", __package__)
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.command(help=benchmark.__doc__)(benchmark.main)
    app(arguments, prog_name=f"scripts/benchmark {name}")


if __name__ == "__main__":
    main(*sys.argv[1:])
