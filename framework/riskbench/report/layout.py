"""How a grid is set on the page: where its intervals and p-values go, and its footnotes."""

from attrs import frozen

from riskbench.study.summary import HIDDEN, Grid

# About how many digits fit across the page.
_PAGE = 118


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
    narrow: bool

    @property
    def width(self) -> int:
        return 1 + sum(column.width for column in self.columns)


def layout(grid: Grid) -> Layout:
    rows = [row for row in grid.rows if row.cells]
    lines = list(zip(*(row.cells for row in rows), strict=True))
    titles = grid.header[1:] or [""] * len(lines)
    needed = min(max(len(row.label) for row in rows), 24) + sum(
        max(
            len(cell.text) + 0.85 * len(cell.detail) + 4 * bool(cell.detail) + 8 * bool(cell.p_value)
            for cell in line
        )
        + 3
        for line in lines
    )
    columns = [
        Column(
            title, needed <= _PAGE and any(cell.detail for cell in line), any(cell.p_value for cell in line)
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
    return Layout(columns, spans, marks, narrow=needed < _PAGE / 2 and len(columns) < 5)
