"""Seeded splits for validation, which keep each cluster whole and share the events out evenly."""

import numpy as np
from attrs import frozen

from riskbench.columns import BoolArray, IntArray
from riskbench.errors import InputError

MAX_FOLDS = 100


@frozen(kw_only=True)
class Split:
    folds: int | None = None
    """For cross-validation, in which everyone is held out once."""
    training: float | None = None
    """Or the share of the clusters to fit on, for a single split."""

    def __attrs_post_init__(self) -> None:
        if (self.folds is None) == (self.training is None):
            raise ValueError("give either `folds`, such as 5, or `training`, such as 0.8")
        if self.folds is not None and not 2 <= self.folds <= MAX_FOLDS:
            raise ValueError(f"found {self.folds} folds, expected 2 to {MAX_FOLDS}")
        if self.training is not None and not 0 < self.training < 1:
            raise ValueError(f"found the training share {self.training:g}, expected one between 0 and 1")

    def held_out_sets(
        self, event: BoolArray, clusters: IntArray | None, seed: int, strata: IntArray | None = None
    ) -> list[BoolArray]:
        """The rows that each fit predicts, having seen all the others."""
        turns, count = _dealing_order(event, clusters, seed, strata)
        if self.folds is not None:
            if count < self.folds:
                raise InputError(
                    f"{self.folds} folds need at least {self.folds} people or clusters, and there are {count}"
                )
            return [turns % self.folds == fold for fold in range(self.folds)]
        assert self.training is not None
        training = np.floor((turns + 1) * self.training + 0.5) > np.floor(turns * self.training + 0.5)
        if training.all() or not training.any():
            raise InputError(f"a training share of {self.training:g} leaves nobody on one side of the split")
        return [~training]


def _dealing_order(
    event: BoolArray, clusters: IntArray | None, seed: int, strata: IntArray | None
) -> tuple[IntArray, int]:
    """The turn of each row's cluster, and the number of clusters.

    Clusters are shuffled, and then sorted by the stratum of their first row and by their number of events.
    """
    first = member = np.arange(len(event))
    if clusters is not None:
        _, first, member = np.unique(clusters, return_index=True, return_inverse=True)
    queue = np.random.default_rng(seed).permutation(len(first))
    keys = [np.bincount(member, event)] if strata is None else [np.bincount(member, event), strata[first]]
    queue = queue[np.lexsort([key[queue] for key in keys])]
    return np.argsort(queue)[member], len(first)
