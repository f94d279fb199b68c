"""A woman's own risk factors and polygenic score, and how the factors vary in the population."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Self

import numpy as np
from attrs import frozen

from riskbench import Dataset
from riskbench.toolkit import BoolArray, FloatArray, IntArray
from riskbench_boadicea.engine.genetics import binomial_shares
from riskbench_boadicea.engine.numbers import CategoryFactor, NormalFactor, Numbers, by_age
from riskbench_boadicea.pedigree import OLDEST

_NORMAL_BINS = 5
_MIN_VARIANCE = 1e-5  # relative; below it the higher moments are lost to rounding


@frozen(eq=False)
class Factor:
    """A woman's value for it is the index of her category, or her standard deviations from the mean."""

    declared: CategoryFactor | NormalFactor
    shares_by_age: FloatArray
    """(ages, categories): among the women of each age."""
    table: FloatArray
    """(categories, ages): the relative risks. A normal factor's categories are bins of the population."""

    @classmethod
    def all_of(cls, numbers: Numbers) -> tuple[Self, ...]:
        ones, factors = np.ones(numbers.end_age), []
        for factor in numbers.risk_factors.values():
            shares = factor.shares()
            table = np.array([by_age(category.relative_risk, ones) for category in factor.categories])
            factors.append(cls(factor, shares / shares.sum(axis=1, keepdims=True), table))
        for normal in numbers.normal_risk_factors.values():
            shares, slope = binomial_shares(_NORMAL_BINS - 1), normal.log_relative_risk
            means = math.exp(slope**2 / 2) * bin_weights(shares, np.array([slope]), np.ones(1))[0]
            table = means[:, None] ** (np.arange(len(ones)) >= normal.from_age)
            factors.append(cls(normal, np.tile(shares, (OLDEST + 1, 1)), table))
        return tuple(factors)

    @property
    def shares(self) -> FloatArray:
        """Among the youngest women."""
        return np.asarray(self.shares_by_age[0])

    def band_start(self, ages: IntArray) -> IntArray:
        """The first age of the band in which the shares are those at each of these ages."""
        starts = np.flatnonzero(np.diff(self.shares_by_age, axis=0, prepend=0).any(axis=1))
        return starts[np.searchsorted(starts, ages, side="right") - 1]

    @property
    def from_now(self) -> bool:
        return isinstance(self.declared, CategoryFactor) and self.declared.from_now

    def values(self, data: Dataset) -> FloatArray:
        """NaN where it is unknown."""
        declared, size = self.declared, len(data)
        if isinstance(declared, NormalFactor):
            return (declared.value.numbers(data.columns, size, strict=True) - declared.mean) / declared.sd
        values = np.full(size, np.nan)
        for index, category in reversed(list(enumerate(declared.categories))):
            if category.when:
                holds = category.when.numbers(data.columns, size, strict=True)
                values = np.where(holds == 0, values, np.where(np.isnan(holds), np.nan, index))
        return values

    def relative_risks(self, values: FloatArray, now: IntArray) -> FloatArray:
        """(women, ages), for known values."""
        if isinstance(self.declared, NormalFactor):
            acts = np.arange(self.table.shape[1]) >= self.declared.from_age
            return np.where(acts, np.exp(self.declared.log_relative_risk * values)[:, None], 1.0)
        return np.where(self._acts(now), self.table[values.astype(int)], 1.0)

    def in_population(self, now: IntArray) -> FloatArray:
        """(len(now), categories, ages); the first axis is 1 if the present age does not matter."""
        return np.where(self._acts(now)[:, None], self.table, 1.0)

    def _acts(self, now: IntArray) -> BoolArray:
        ages = self.table.shape[1]
        if not (isinstance(self.declared, CategoryFactor) and self.declared.from_now):
            return np.ones((1, ages), dtype=bool)
        since = np.arange(ages) - now[:, None]
        return (since >= 0) & (since < (self.declared.for_years or ages))


@frozen(eq=False)
class FactorDistribution:
    """How the product of the known factors varies in the population, for each group of women.

    Their joint categories run to millions. But the factors are independent, so the moments of the product
    are products of moments. At each age it is approximated by three quadrature points that match its first
    five moments. Joint moments with other ages give the earlier relative risks of the women at each point.
    """

    points: FloatArray
    shares: FloatArray
    """Both (points, groups, ages)."""
    earlier: FloatArray
    """(groups, ages, points, ages): among those at each point, the product's mean at each other age."""

    @classmethod
    def none(cls, ages: int) -> Self:
        return cls(np.ones((1, 1, ages)), np.ones((1, 1, ages)), np.ones((1, ages, 1, ages)))

    @classmethod
    def of(
        cls,
        factors: Sequence[Factor],
        known: BoolArray,
        now: IntArray,
        ages: int,
        recorded: IntArray | None = None,
    ) -> Self:
        """`known` is (groups, factors), and `now` each group's age.

        Women keep their categories for life, in the shares of the age at which those were `recorded`.
        """
        recorded = now if recorded is None else recorded
        # Relative risks are constant over runs of ages, so one age can stand for each run.
        tables = [factor.in_population(now) for factor in factors]
        begins = np.tile(np.arange(ages) == 0, (len(now), 1))
        for risks, groups in zip(tables, known.T, strict=True):
            begins[:, 1:] |= np.diff(risks).any(axis=1) & groups[:, None]
        run = np.cumsum(begins, axis=1) - 1
        firsts = np.argsort(~begins, axis=1, kind="stable")[:, None, : run.max() + 1]

        # The mean of the product's powers from 0 to 4 in one run, times the product in another.
        joint = np.ones((len(now), firsts.shape[2], 5, firsts.shape[2]))
        for factor, table, groups in zip(factors, tables, known.T, strict=True):
            risks = np.take_along_axis(table, firsts, axis=2)[groups]
            powers = risks.transpose(0, 2, 1)[:, :, None] ** np.arange(5)[:, None]
            joint[groups] *= (powers * factor.shares_by_age[recorded[groups], None, None]) @ risks[:, None]
        points, shares = _three_points(np.einsum("grpr->pgr", joint))
        # The means at the points are those that give the first three joint moments.
        earlier = np.linalg.pinv(shares[:, :, None] * points[:, :, None] ** np.arange(3)[:, None])
        earlier = earlier @ joint[:, :, :3]

        group = np.arange(len(now))[:, None]
        earlier = earlier.transpose(0, 3, 2, 1)[group, run].transpose(0, 3, 2, 1)[group, run]
        return cls(points[group, run].transpose(2, 0, 1), shares[group, run].transpose(2, 0, 1), earlier)


def _three_points(moments: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Gauss quadrature from the first five raw moments, by the eigenvalues of the Jacobi matrix."""
    mean, raw = moments[0], [np.ones_like(moments[0]), *moments]
    variance = moments[1] - mean**2
    variance[variance < _MIN_VARIANCE * mean**2] = np.inf
    m3, m4, m5 = (
        sum(math.comb(power, k) * raw[k] * (-mean) ** (power - k) for k in range(power + 1))
        / variance ** (power / 2)
        for power in (3, 4, 5)
    )
    room = m4 - m3**2 - 1  # 0 where two points are all there is
    has_third = room > 1e-4
    jacobi = np.zeros((*mean.shape, 3, 3))
    jacobi[..., 1, 0], jacobi[..., 1, 1] = 1, m3
    jacobi[has_third, 2, 1] = np.sqrt(room[has_third])
    jacobi[has_third, 2, 2] = (m5 - 2 * m3 * m4 + m3**3)[has_third] / room[has_third]
    nodes, vectors = np.linalg.eigh(jacobi)
    sd = np.sqrt(np.where(np.isfinite(variance), variance, 0))
    return mean[..., None] + sd[..., None] * nodes, vectors[..., 0, :] ** 2


def bin_weights(shares: FloatArray, means: FloatArray, sds: FloatArray) -> FloatArray:
    """Each normal's mass over the standard normal's, in bins where the latter has these shares."""
    edges = np.array([NormalDist().inv_cdf(share) for share in np.cumsum(shares)[:-1]])
    scores = (edges - means[:, None]) / np.maximum(sds, 1e-12)[:, None]
    below = np.frompyfunc(math.erfc, 1, 1)(-scores / math.sqrt(2)).astype(np.float64) / 2
    return np.asarray(np.diff(below, prepend=0, append=1) / shares)
