"""The distribution of a sum of independent parts, as a few weighted points.

Many unknown inputs have too many combinations to list. Gauss's rule of n points has the same first 2n - 1
moments as the whole list, so it gives the mean of a smooth function such as a risk almost exactly. Reducing
a partial sum in that way changes none of those moments, and so the list never has to grow.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np
from attrs import frozen

from riskbench.columns import FloatArray, IntArray

MOST_POINTS = 64
_POINTS_BY_SPREAD = {0.15: 6, 0.4: 8, 0.8: 16, 1.5: 24, 2.2: 40, np.inf: MOST_POINTS}
"""By the standard deviation of a sum on the log scale: enough points for a risk to five digits or more."""
_AT_ONCE = 128


@frozen(eq=False)
class Discrete:
    """One distribution to a row. A row with fewer points than the others has weights of 0."""

    points: FloatArray
    weights: FloatArray

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, rows: IntArray) -> "Discrete":
        return Discrete(self.points[rows], self.weights[rows])

    @classmethod
    def of(cls, rows: IntArray, points: FloatArray, weights: FloatArray, size: int) -> Self:
        """From a list of points that is sorted by row."""
        columns = np.arange(len(rows)) - np.searchsorted(rows, rows)
        table = np.zeros((2, size, columns.max(initial=0) + 1))
        table[:, rows, columns] = points, weights
        return cls(*table)

    @classmethod
    def stacked(cls, parts: Sequence[Self]) -> Self:
        ends = np.cumsum([len(part) for part in parts])
        table = np.zeros((2, ends[-1], max(part.points.shape[1] for part in parts)))
        for part, end in zip(parts, ends, strict=True):
            table[:, end - len(part) : end, : part.points.shape[1]] = part.points, part.weights
        return cls(*table)

    def plus(self, other: "Discrete") -> "Discrete":
        points = self.points[:, :, None] + other.points[:, None]
        weights = self.weights[:, :, None] * other.weights[:, None]
        return Discrete(points.reshape(len(self), -1), weights.reshape(len(self), -1))

    def reduced(self, most: int) -> "Discrete":
        """Gauss's rule, from the Jacobi matrix that Lanczos's recurrence gives (Golub and Welsch 1969)."""
        if self.points.shape[1] <= most:
            return self
        jacobi = np.zeros((len(self), most + 1, most))
        vector, earlier = np.sqrt(self.weights), np.zeros(self.weights.shape)
        for step in range(most):
            following = self.points * vector - earlier
            jacobi[:, step, step] = diagonal = np.einsum("rp,rp->r", following, vector)
            following -= diagonal[:, None] * vector
            jacobi[:, step + 1, step] = norm = np.sqrt(np.einsum("rp,rp->r", following, following))
            earlier, vector = (
                vector * norm[:, None],
                following / np.where(norm > 1e-12, norm, np.inf)[:, None],
            )
        points, vectors = np.linalg.eigh(jacobi[:, :most])
        return Discrete(points, vectors[:, 0] ** 2)


def sums(parts: Discrete, chosen: IntArray) -> Discrete:
    """For each row of `chosen`, the distribution of the sum of the parts that it lists."""
    lengths = parts.weights.shape[1] - (parts.weights[:, ::-1] > 0).argmax(axis=1)
    variances = (
        np.sum(parts.weights * parts.points**2, axis=1) - np.sum(parts.weights * parts.points, axis=1) ** 2
    )
    sizes = np.searchsorted(np.square(list(_POINTS_BY_SPREAD)), variances[chosen].sum(axis=1))
    # A short list is kept whole.
    sizes[np.log2(lengths)[chosen].sum(axis=1) <= np.log2(MOST_POINTS)] = len(_POINTS_BY_SPREAD) - 1
    found, order = [], []
    for size, most in enumerate(_POINTS_BY_SPREAD.values()):
        alike = np.flatnonzero(sizes == size)
        for rows in (alike[at : at + _AT_ONCE] for at in range(0, len(alike), _AT_ONCE)):
            total = Discrete(np.zeros((len(rows), 1)), np.ones((len(rows), 1)))
            for listed in chosen[rows].T:
                length = lengths[listed].max()
                if total.points.shape[1] * length > 10 * most:
                    total = total.reduced(most)
                total = total.plus(Discrete(parts.points[listed, :length], parts.weights[listed, :length]))
            found.append(total.reduced(most))
            order.append(rows)
    return Discrete.stacked(found)[np.argsort(np.concatenate(order))]
