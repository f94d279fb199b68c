"""The distributions that a covariate may have, given its linear predictor."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple, Protocol

import numpy as np
from attrs import frozen
from scipy.special import expit, gammaln, ndtr, ndtri, stdtrit

from riskbench.toolkit import BoolArray, FloatArray

NO_LIMIT = 1e12  # finite, so that a limit times its density is 0


class Law(NamedTuple):
    """One distribution per woman. A count has no scale, and a binomial's trials are its upper limit."""

    eta: FloatArray
    log_scale: float
    lower: FloatArray | float
    upper: FloatArray | float


class Density(NamedTuple):
    """The log density, less terms in the value alone, and its two derivatives."""

    log: FloatArray
    by_eta: FloatArray
    by_log_scale: FloatArray | float = 0.0


class Family(Protocol):
    continuous: ClassVar[bool]

    def density(self, value: FloatArray, law: Law) -> Density: ...

    def draw(self, law: Law, random: np.random.Generator) -> FloatArray: ...


def is_possible(
    family: Family, value: FloatArray, lower: FloatArray | float, upper: FloatArray | float
) -> BoolArray:
    """False only where what is known rules the value out."""
    outside = (value < lower) | (value > upper)
    possible: BoolArray = ~(outside | (lower >= upper if family.continuous else value % 1 > 0))
    return possible


def log_one_plus_exp(eta: FloatArray) -> FloatArray:
    """As `np.logaddexp(0, eta)`, which takes several times as long."""
    return np.maximum(eta, 0) + np.log1p(np.exp(-np.abs(eta)))


class Bernoulli:
    continuous: ClassVar[bool] = False

    def density(self, value: FloatArray, law: Law) -> Density:
        normaliser = log_one_plus_exp(law.eta)
        return Density(value * law.eta - normaliser, value - np.exp(law.eta - normaliser))

    def draw(self, law: Law, random: np.random.Generator) -> FloatArray:
        return np.less(random.random(len(law.eta)), expit(law.eta)).astype(np.float64)


class Binomial:
    continuous: ClassVar[bool] = False

    def density(self, value: FloatArray, law: Law) -> Density:
        trials, normaliser = law.upper, log_one_plus_exp(law.eta)
        ways = gammaln(trials + 1) - gammaln(trials - value + 1)
        return Density(
            ways + value * law.eta - trials * normaliser, value - trials * np.exp(law.eta - normaliser)
        )

    def draw(self, law: Law, random: np.random.Generator) -> FloatArray:
        return random.binomial(np.maximum(law.upper, 0).astype(np.int64), expit(law.eta)).astype(np.float64)


class Poisson:
    continuous: ClassVar[bool] = False

    def density(self, value: FloatArray, law: Law) -> Density:
        mean = np.exp(law.eta)
        return Density(value * law.eta - mean, value - mean)

    def draw(self, law: Law, random: np.random.Generator) -> FloatArray:
        return random.poisson(np.minimum(np.exp(law.eta), NO_LIMIT)).astype(np.float64)


@frozen
class Truncated:
    """A symmetric distribution, shifted, scaled and cut at its limits."""

    continuous: ClassVar[bool] = True

    log_pdf: Callable[[FloatArray], FloatArray]
    slope: Callable[[FloatArray], FloatArray]
    """The derivative of `log_pdf`."""
    cdf: Callable[[FloatArray], FloatArray]
    quantile: Callable[[FloatArray], FloatArray]

    def density(self, value: FloatArray, law: Law) -> Density:
        scale = np.exp(law.log_scale)
        z, low, high = ((point - law.eta) / scale for point in (value, law.lower, law.upper))
        _, start, end = self._ends(low, high)
        mass = np.abs(end - start)
        at_low, at_high = (np.exp(np.maximum(self.log_pdf(limit), -700)) / mass for limit in (low, high))
        slope = self.slope(z)
        return Density(
            self.log_pdf(z) - law.log_scale - np.log(mass),
            (at_high - at_low - slope) / scale,
            high * at_high - low * at_low - z * slope - 1,
        )

    def draw(self, law: Law, random: np.random.Generator) -> FloatArray:
        scale = np.exp(law.log_scale)
        side, start, end = self._ends((law.lower - law.eta) / scale, (law.upper - law.eta) / scale)
        z = side * self.quantile(start + (end - start) * random.random(len(side)))
        values: FloatArray = np.clip(law.eta + scale * z, law.lower, law.upper)
        return values

    def _ends(self, low: FloatArray, high: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
        """The cumulative probabilities at both limits, mirrored into the left tail, where they are exact."""
        side = np.where(low > 0, -1.0, 1.0)
        return side, self.cdf(side * low), self.cdf(side * high)


def _normal_log_pdf(z: FloatArray) -> FloatArray:
    return -0.5 * z * z - 0.5 * float(np.log(2 * np.pi))


def _t4_log_pdf(z: FloatArray) -> FloatArray:
    return float(np.log(3 / 8)) - 2.5 * np.log1p(z * z / 4)


def _t4_slope(z: FloatArray) -> FloatArray:
    return -5 * z / (4 + z * z)


def _t4_cdf(z: FloatArray) -> FloatArray:
    sine = z / np.sqrt(4 + z * z)
    return (1 + sine) ** 2 * (2 - sine) / 4


def _t4_quantile(probability: FloatArray) -> FloatArray:
    return stdtrit(4, probability)


FAMILIES: dict[str, Family] = {
    "bernoulli": Bernoulli(),
    "binomial": Binomial(),
    "poisson": Poisson(),
    "gaussian": Truncated(_normal_log_pdf, np.negative, ndtr, ndtri),
    "student_t": Truncated(_t4_log_pdf, _t4_slope, _t4_cdf, _t4_quantile),
}
