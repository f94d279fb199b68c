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
    """A simulated cohort, as a plugin registers it."""

    name: str
    """Its name for `riskbench simulate`, and under a study's `simulate`."""
    summary: str
    """One line that describes it."""
    size: int
    """The default number of people, or of families for pedigrees."""
    simulate: Callable[[int, int], DataFrame]
    """Takes the size and the seed, and returns the cohort as a DataFrame."""
    study: Path
    """A study file for these data, with `data: cohort.csv` and `simulated: true`."""
    demo_folder: str | None = None
    """Where `riskbench demo` runs that study, below its `--out`. None keeps it out of the demo."""
