"""Text laid out for the terminal, and rows as CSV."""

import csv
import io
import shutil
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from bounds.results.typesetting import wrapped_lines

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table


def number_table(headings: Iterable[str], *, gap: int = 2) -> "Table":
    """Aligned right. A number that is too long folds, and is never cut."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, gap - 1))
    for heading in headings:
        table.add_column(heading, justify="right", overflow="fold")
    return table


def table_or_lines(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> "list[RenderableType]":
    """A table if it fits the terminal. If not, a paragraph for each row: a folded number is easily misread."""
    width = sum(max(map(len, column)) + 2 for column in zip(headings, *rows, strict=True)) - 2
    if width > shutil.get_terminal_size().columns:
        names = [heading.replace(" ", "\N{NO-BREAK SPACE}") for heading in headings]
        named = ([f"{name} = {cell}" for name, cell in zip(names, row, strict=True) if cell] for row in rows)
        return [wrapped(", ".join(cells), later="    ") for cells in named]
    table = number_table(headings)
    for row in rows:
        table.add_row(*row)
    return [table]


def wrapped(text: str, first: str = "", later: str = "") -> str:
    """A paragraph as wide as the terminal, with these indents."""
    return "\n".join(wrapped_lines(text, min(max(shutil.get_terminal_size().columns, 20), 100), first, later))


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
