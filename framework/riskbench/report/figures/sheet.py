"""What the figures share: style, a layout worked out in inches, and SVG.

Matplotlib's automatic layout would measure every label several times, and cost more than all the drawing.
"""

import io
import math
import re
import textwrap
import unicodedata
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from attrs import frozen
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from riskbench.report.figures.style import drawing_with, over_defaults

Look: TypeAlias = Mapping[str, Any]

WIDTH = 7.2
LINE = 0.145
INK, GREY, FAINT = "#1d2733", "#66707c", "#e4e7eb"
GUIDE: Look = {"color": GREY, "linewidth": 0.7, "linestyle": (0, (4, 3))}

# Okabe and Ito's colours for colour-blind readers. Markers and dashes tell the lines apart in grey too.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#1d2733")
_MARKERS = "os^DvP"
_DASHES = ("-", (0, (5, 1.2)), (0, (1.2, 1)), (0, (5, 1.2, 1.2, 1.2)))
_BREAKS = re.compile(r"( +|(?<=\w[_/-]))")
_POINTS = 8
_CHANGES = {
    **dict.fromkeys(("text.color", "axes.labelcolor"), INK),
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), GREY),
    **dict.fromkeys(("axes.linewidth", "xtick.major.width", "ytick.major.width"), 0.6),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "text.parse_math"), False),
    **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 2.5),
    "font.family": "DejaVu Sans",
    "font.size": _POINTS,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.6,
    "lines.markeredgewidth": 0,
    "svg.fonttype": "none",
}
_STYLE = over_defaults(_CHANGES)


@contextmanager
def styled() -> Iterator[None]:
    """The report's style, whatever the user's own settings are."""
    with drawing_with(_STYLE):
        yield


def svg_text(figure: Figure, name: str) -> str:
    """The same bytes every time, with ids that no other figure on a page has."""
    text = io.StringIO()
    with drawing_with({**_STYLE, "svg.hashsalt": name}), warnings.catch_warnings():
        # Text is written as text, so the viewer finds a font for it.
        warnings.filterwarnings("ignore", r"Glyph \d+|Matplotlib currently does not support")
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    svg = re.sub(r'<g id="[^"]*"', "<g", text.getvalue()[text.getvalue().index("<svg") :])
    return svg.replace("'DejaVu Sans'", "Helvetica, Arial, sans-serif")


def look(index: int) -> Look:
    """The colour, marker and dashes of a model or a group."""
    choices = {"color": _COLOURS, "marker": _MARKERS, "linestyle": _DASHES}
    return {name: values[index % len(values)] for name, values in choices.items()}


def as_line(look: Look) -> Look:
    return {**look, "marker": ""}


def as_points(look: Look) -> Look:
    return {**look, "linestyle": ""}


def inches(text: str) -> float:
    """A generous estimate of a line's width."""
    ems = (
        1
        if char in "MWmw@%" or unicodedata.east_asian_width(char) in "WF"
        else 0.72
        if char.isupper()
        else 0.55
        for char in text
    )
    return sum(ems) * _POINTS / 72


def wrapped(text: str, width: float, most: int = 3) -> list[str]:
    text = "".join(char if char.isprintable() else " " for char in text)
    letters = max(int(len(text) * width / (inches(text) or 1)), 4)
    wrapper = textwrap.TextWrapper(letters, max_lines=most, placeholder="…")
    wrapper.wordsep_re = _BREAKS
    while max(map(inches, lines := wrapper.wrap(text) or [""])) > width and wrapper.width > 4:
        wrapper.width -= 1
    return lines


class _Figure(Figure):
    def _repr_svg_(self) -> str:
        """A notebook would show a plain Figure only once pyplot has been imported."""
        return svg_text(self, "notebook")


class Sheet:
    """A figure on which things are placed in inches from the top left."""

    def __init__(self, height: float) -> None:
        self.figure, self.height = _Figure((WIDTH, height)), height

    def place(self, x: Any, y: Any) -> tuple[Any, Any]:
        return np.divide(x, WIDTH), 1 - np.divide(y, self.height)

    def text(self, x: float, y: float, lines: Sequence[str], **style: Any) -> None:
        """`y` is the middle of the first line."""
        for index, line in enumerate(lines):
            self.figure.text(*self.place(x, y + 0.04 + index * LINE), line, **style)

    def line(self, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
        self.figure.add_artist(Line2D(*self.place(x, y), **style))

    def axes(self, x: float, y: float, width: float, height: float) -> Axes:
        axes = self.figure.add_axes((*self.place(x, y + height), width / WIDTH, height / self.height))
        axes.set_title("", y=1)
        return axes

    def key(self, x: float, y: float, lines: Sequence[str], look: Look) -> None:
        self.line([x, x + 0.15, x + 0.3], [y] * 3, markevery=[1], **look)
        self.text(x + 0.37, y, lines)


@frozen
class Span:
    """An axis: its title, its limits and its ticks."""

    title: str
    low: float
    high: float
    unit: float = 1
    """100 shows fractions as percentages."""
    floor: float = -math.inf
    """No tick is drawn below this."""

    def ticks(self, most: int) -> dict[float, str]:
        values = np.asarray(MaxNLocator(most, steps=[1, 2, 2.5, 5, 10]).tick_values(self.low, self.high))
        slack = 1e-9 * (self.high - self.low)
        inside = values[(values >= max(self.low, self.floor) - slack) & (values <= self.high + slack)]
        return {value: f"{round(value * self.unit, 12):zg}".replace("-", "−") for value in inside}


def set_ticks(axis: Axis, ticks: Mapping[float, str]) -> None:
    axis.set_ticks(list(ticks), list(ticks.values()))
    # A place of its own spares the empty label from being laid out.
    axis.set_label_coords(*((0.5, -0.15) if isinstance(axis, XAxis) else (-0.15, 0.5)))


def segments(starts: ArrayLike, ends: ArrayLike) -> Any:
    """One coordinate of many separate strokes, to be drawn as one line."""
    return np.column_stack(np.broadcast_arrays(starts, ends, np.nan)).ravel()


def panels(
    titles: Sequence[str],
    x: Span,
    y: Span,
    legend: Mapping[str, Look],
    draw: Callable[[Axes, int], None],
    aspect: float = 1,
) -> Figure:
    """Panels with the same axes, each drawn from its index. The legend is beside one, or above several."""
    count, left, gap, foot = len(titles), 0.62, 0.26, 0.46
    across = count if count < 5 else 3 if count in (5, 6, 9) else 4 if count < 13 else 5
    width = min((WIDTH - left - 0.15 - gap * (across - 1)) / across, 2.9 if aspect == 1 else 3.9)
    height, headings = width * aspect, [wrapped(title, width * 0.92) if title else [] for title in titles]
    head = LINE * max(map(len, headings)) + 0.1
    keys, top = _keys(legend, left + width + 0.3 if count == 1 else left, beside=count == 1)
    down = math.ceil(count / across)
    bottom = (0 if count == 1 else top) + down * (head + height + 0.08) - 0.08
    sheet = Sheet(max(bottom + foot, top + 0.1))
    for key in keys:
        sheet.key(*key)
    x_ticks, y_ticks = x.ticks(6 if width > 1.8 else 4), y.ticks(6 if height > 1.8 else 4)
    grid = np.hstack(
        [
            [segments(list(x_ticks), list(x_ticks)), segments(max(y.low, y.floor), [y.high] * len(x_ticks))],
            [segments(x.low, [x.high] * len(y_ticks)), segments(list(y_ticks), list(y_ticks))],
        ]
    )
    for index, heading in enumerate(headings):
        row, column = divmod(index, across)
        corner = left + column * (width + gap), bottom - height - (down - 1 - row) * (head + height + 0.08)
        axes = sheet.axes(*corner, width, height)
        sheet.text(corner[0], corner[1] - LINE * len(heading) + 0.03, heading, weight="bold")
        set_ticks(axes.xaxis, x_ticks if index + across >= count else {})
        set_ticks(axes.yaxis, {} if column else y_ticks)
        axes.set(xlim=(x.low, x.high), ylim=(y.low, y.high))
        axes.plot(*grid, color=FAINT, linewidth=0.5, zorder=0)
        draw(axes, index)
    sheet.text(left + (across * (width + gap) - gap) / 2, bottom + 0.32, [x.title], ha="center")
    middle = bottom - (down * (head + height + 0.08) - 0.08 - head) / 2
    sheet.text(0.13, middle, [y.title], ha="center", rotation=90, rotation_mode="anchor")
    return sheet.figure


def _keys(
    legend: Mapping[str, Look], left: float, beside: bool
) -> tuple[list[tuple[float, float, list[str], Look]], float]:
    """Where each entry of a legend goes, and the depth that they take."""
    keys, x, y, depth = [], left, 0.22 if beside else 0.1, 0.0
    for label, style in legend.items():
        lines = wrapped(label, WIDTH - left - 0.5)
        width = 0.55 + max(map(inches, lines))
        if x > left and (beside or x + width > WIDTH):
            x, y = left, depth + (0.05 if beside else 0.02)
        keys.append((x, y, lines, style))
        x, depth = x + width, max(depth, y + LINE * len(lines))
    return keys, depth


def notice(message: str) -> Figure:
    """In place of a figure that has nothing to show. The message is its label too."""
    sheet = Sheet(0.5)
    sheet.figure.set_label(message)
    sheet.text(WIDTH / 2, 0.25, [message], ha="center", color=GREY)
    return sheet.figure
