"""A design matrix, held once for each covariate pattern."""

from collections.abc import Sequence

import numpy as np
from attrs import field, frozen

from riskbench.columns import BoolArray, FloatArray, IntArray, Rows
from riskbench.errors import InputError


@frozen(eq=False)
class Design:
    """A design matrix, held once for each covariate pattern. Index it to take some people."""

    names: tuple[str, ...]
    """The names of the columns. There is none for an intercept."""
    values: FloatArray
    """One row for each covariate pattern, and one column for each name."""
    patterns: IntArray = field()
    """Each person's row of `values`. Default: one row for each person."""

    @patterns.default
    def _one_each(self) -> IntArray:
        return np.arange(len(self.values))

    def __getitem__(self, people: Rows) -> "Design":
        """Some people, without the covariate patterns that none of them has."""
        patterns = self.patterns[people]
        used = np.bincount(patterns, minlength=len(self.values)) > 0
        return Design(
            self.names, self.values if used.all() else self.values[used], (np.cumsum(used) - 1)[patterns]
        )

    def only(self, names: Sequence[str]) -> "Design":
        """Take some columns.

        Args:
            names: Their names.

        Returns:
            The narrower design.
        """
        return Design(tuple(names), self.values[:, [self.names.index(name) for name in names]], self.patterns)

    def totals(self, values: FloatArray | BoolArray | None = None) -> FloatArray:
        """Sum something within each covariate pattern.

        Args:
            values: One for each person. Default: 1, which counts the people.

        Returns:
            One sum for each pattern.
        """
        return np.bincount(self.patterns, values, len(self.values)).astype(np.float64)


def require_events(event: BoolArray, *, nonevents: bool = False) -> None:
    if not event.any():
        raise InputError(
            f"there are no events among the {len(event):,} rows; check the codes under `outcome`"
        )
    if nonevents and event.all():
        raise InputError(f"all {len(event):,} rows are events; check the codes under `outcome`")
