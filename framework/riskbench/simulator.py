"""The Simulator interface: a seeded cohort, and a study file that runs on it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import frozen

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_SIZE = 50_000_000


@frozen
class Simulator:
    name: str
    summary: str
    size: int
    """The default number of people, or of families for pedigrees."""
    simulate: Callable[[int, int], DataFrame]
    """Called with the size and the seed."""
    study: Path
    """A study file for these data, with `data: cohort.csv` and `simulated: true`."""
    demo_folder: str | None = None
    """Where `riskbench demo` runs that study, below its `--out`. None keeps it out of the demo."""
