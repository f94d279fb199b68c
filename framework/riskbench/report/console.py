"""Plain text and tables on the terminal. Users' text is never read as markup or control codes."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_WIDTH_OFF_TERMINAL = 120


def plain(text: str, style: str = "") -> Text:
    return Text("".join(char if char.isprintable() or char == "\n" else " " for char in text), style=style)


def console(width: int = _WIDTH_OFF_TERMINAL) -> Console:
    """As wide as the terminal, or as `width` if there is none."""
    screen = Console()
    return screen if screen.is_terminal else Console(width=width)


def print_text(text: str, *, bold: bool = False) -> None:
    console().print(plain(text, "bold" if bold else ""))


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """A table with no rows prints nothing."""
    if not rows:
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in header:
        table.add_column(plain(name), overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    print_text(f"\n{title}".rstrip(), bold=True)
    console().print(table)
