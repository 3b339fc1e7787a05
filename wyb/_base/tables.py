"""Plain-text tables."""

from collections.abc import Sequence


def columns(rows: Sequence[tuple[str, ...]]) -> str:
    """The first column to the left, and the others to the right. No cell is ever wrapped."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    others = [Column(justify="right") for row in rows[:1] for _ in row[1:]]
    table = Table.grid(Column(), *others, padding=(0, 2))
    for row in rows:
        table.add_row(*map(Text, row))
    lines = Console(width=10**6).render_lines(table, pad=False)
    return "\n".join("".join(part.text for part in line).rstrip() for line in lines)
