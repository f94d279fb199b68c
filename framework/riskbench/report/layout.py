"""How a grid is set on the page: where its intervals and p-values go, and its footnotes."""

from collections.abc import Sequence

from attrs import frozen

from riskbench.study.summary import HIDDEN, Cell, Grid

# About how many digits fit across the page.
_PAGE = 120


@frozen
class Column:
    title: str
    beside: bool
    """Whether its details have a column of their own, and are not set below the estimates."""
    tested: bool
    """Whether a column of p-values follows."""

    @property
    def width(self) -> int:
        return 1 + self.beside + self.tested


@frozen
class Layout:
    columns: list[Column]
    spans: list[tuple[str, int]]
    marks: dict[str, str]
    """Each note, with its mark."""
    size: str
    """A class of the style sheet."""

    @property
    def width(self) -> int:
        return 1 + sum(column.width for column in self.columns)


def layout(grid: Grid) -> Layout:
    rows = [row for row in grid.rows if row.cells]
    lines = list(zip(*(row.cells for row in rows), strict=True))
    titles = grid.header[1:] or [""] * len(lines)
    labels = min(max(len(row.label) for row in rows), 24)
    beside, below = (
        labels + sum(_needed(title, line, side_by_side) for title, line in zip(titles, lines, strict=True))
        for side_by_side in (True, False)
    )
    columns = [
        Column(
            title, beside <= _PAGE and any(cell.detail for cell in line), any(cell.p_value for cell in line)
        )
        for title, line in zip(titles, lines, strict=True)
    ]
    widths = iter([1, *(column.width for column in columns)])
    spans = [(title, sum(next(widths) for _ in range(count))) for title, count in grid.spans]
    cells = [cell for row in rows for cell in row.cells]
    notes = dict.fromkeys(cell.note for cell in cells if cell.note)
    marks = {note: chr(ord("a") + index % 26) * (1 + index // 26) for index, note in enumerate(notes)}
    if any(cell.text == HIDDEN for cell in cells):
        marks["Suppressed, to protect a small count"] = HIDDEN
    size = (
        "prose" if grid.prose else "dense" if below > _PAGE else "narrow" if beside < 0.55 * _PAGE else "full"
    )
    return Layout(columns, spans, marks, size)


def _needed(title: str, cells: Sequence[Cell], side_by_side: bool) -> float:
    text, detail = max(len(cell.text) for cell in cells), 0.8 * max(len(cell.detail) for cell in cells)
    body = text + detail + 4 * bool(detail) if side_by_side else max(text, detail)
    word = min(max(map(len, title.split()), default=0), 14)
    return max(body, 1.3 * word) + 8 * any(cell.p_value for cell in cells) + 2.5
