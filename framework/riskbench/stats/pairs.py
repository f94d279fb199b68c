"""Sums over all pairs that are ordered in time, in n log n steps and without a compiled loop.

The smaller side is laid out as a wavelet matrix: it is sorted by one digit of its ranks after another,
and at each digit every point of the other side looks up the earlier points that this digit puts above it.
"""

from typing import NamedTuple

import numpy as np

from riskbench.columns import FloatArray, IntArray

WIDEST_DIGIT = 6


class Points(NamedTuple):
    time: IntArray
    rank: IntArray
    weight: FloatArray


def pair_sums(first: Points, second: Points) -> tuple[FloatArray, FloatArray]:
    """For each point of either side, the sum over its pairs of both weights times the pair's score.

    A pair has a point of `first` strictly before one of `second`. It scores 1 if the earlier point has
    the higher rank, and a half if they tie. Ranks are not negative.
    """
    if not (len(first.time) and len(second.time)):
        return np.zeros(len(first.time)), np.zeros(len(second.time))
    top = max(first.rank.max(), second.rank.max())
    if len(first.time) > len(second.time):
        mirrored = (Points(-side.time, top - side.rank, side.weight) for side in (second, first))
        of_second, of_first = pair_sums(*mirrored)
        return of_first, of_second

    # Odd ranks are those of `first`, and even ranks lie between them.
    taken = np.zeros(top + 1, dtype=bool)
    taken[first.rank] = True
    compact = 2 * np.cumsum(taken) - taken
    ranks, size = compact[second.rank], len(second.time)
    order = np.argsort(first.time, kind="stable")
    earlier = np.searchsorted(first.time[order], second.time)

    # A look-up also counts points whose higher digits differ. One more look-up per rank, from before all
    # points, counts exactly those, and is subtracted.
    totals = np.bincount(ranks, second.weight)
    used = np.flatnonzero(totals)
    of_first, found = _look_up(
        compact[first.rank[order]],
        first.weight[order],
        np.concatenate([ranks, used]),
        np.concatenate([second.weight, -totals[used]]),
        np.concatenate([earlier, np.zeros_like(used)]),
    )
    totals[used] = found[size:]
    of_first[order] = of_first.copy()
    return of_first * first.weight, (found[:size] - totals[ranks]) * second.weight


def _look_up(
    ranks: IntArray, weight: FloatArray, query_ranks: IntArray, query_weight: FloatArray, position: IntArray
) -> tuple[FloatArray, FloatArray]:
    """The weight of the queries that count each point, and of the points that each query counts."""
    size, bits = len(ranks), int(max(ranks.max(), query_ranks.max())).bit_length()
    width = min(range(1, WIDEST_DIGIT + 1), key=lambda w: -(-bits // w) * (2 * size * 2**w + len(position)))
    digits = np.arange(2**width)[:, None]
    of_points, of_queries, order = np.zeros(size), np.zeros(len(position)), np.arange(size)
    for shift in reversed(range(0, bits, width)):
        digit = (ranks[order] >> shift) & (2**width - 1)
        equal = digit == digits
        score = (digit > digits) + (0 if shift else 0.5) * equal
        cell = ((query_ranks >> shift) & (2**width - 1)) * (size + 1) + position

        counted = np.zeros((2**width, size + 1))
        np.cumsum(score * weight[order], axis=1, out=counted[:, 1:])
        of_queries += counted.ravel()[cell]
        asked = np.bincount(cell, query_weight, counted.size).reshape(counted.shape)
        of_points[order] += np.einsum("dk,dk->k", score, np.cumsum(asked[:, :0:-1], axis=1)[:, ::-1])
        if shift:
            position = np.cumsum(np.column_stack([np.zeros_like(digits, dtype=bool), equal]))[cell]
            order = order[np.argsort(digit.astype(np.uint8), kind="stable")]
    return of_points, of_queries
