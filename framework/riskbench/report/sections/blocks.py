"""What a report's sections are made of."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from attrs import frozen
from matplotlib.figure import Figure

from riskbench.study.summary import Grid


@frozen
class Text:
    text: str
    topic: str = ""


@frozen
class Table:
    title: str
    grid: Grid
    caption: str = ""


@frozen
class Plot:
    name: str
    """Its file is named after this."""
    title: str
    figure: Figure
    caption: str = ""


@frozen
class Cautions:
    by_model: Mapping[str, Sequence[str]]


@frozen
class References:
    citations: Sequence[str]


Block: TypeAlias = Text | Table | Plot | Cautions | References
Blocks: TypeAlias = Iterable[Block]
