"""Seeded splits that keep each cluster whole."""

import numpy as np

from riskbench.columns import BoolArray, IntArray
from riskbench.errors import InputError


def fold_numbers(
    clusters: IntArray | None, size: int, folds: int, seed: int, balance: IntArray | None = None
) -> IntArray:
    """Each row's fold, from 0. Clusters are dealt out in turn, by the `balance` group of their first row."""
    turns, count = _turns(clusters, size, seed, balance)
    if count < folds:
        raise InputError(f"{folds} folds need at least {folds} people or clusters, and there are {count}")
    return turns % folds


def training_rows(
    clusters: IntArray | None, size: int, share: float, seed: int, balance: IntArray | None = None
) -> BoolArray:
    """The rows of that share of the clusters, evenly within each `balance` group."""
    turns, _ = _turns(clusters, size, seed, balance)
    training: BoolArray = np.floor((turns + 1) * share + 0.5) > np.floor(turns * share + 0.5)
    return training


def _turns(clusters: IntArray | None, size: int, seed: int, balance: IntArray | None) -> tuple[IntArray, int]:
    """The place of each row's cluster in a shuffled queue, and the number of clusters."""
    first = member = np.arange(size)
    if clusters is not None:
        _, first, member = np.unique(clusters, return_index=True, return_inverse=True)
    queue = np.random.default_rng(seed).permutation(len(first))
    if balance is not None:
        queue = queue[np.argsort(balance[first][queue], kind="stable")]
    return np.argsort(queue)[member], len(first)
