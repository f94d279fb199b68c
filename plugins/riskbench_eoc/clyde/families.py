"""The distributions that a covariate may have, given its linear predictor."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple, Protocol

import numpy as np
from attrs import frozen
from scipy.special import expit, gammaln, ndtr, ndtri, stdtrit

from riskbench.toolkit import BoolArray, FloatArray

NO_LIMIT = 1e12  # finite, so that a limit times its density is 0


class Conditional(NamedTuple):
    """One distribution per woman. A count has no scale, and a binomial's trials are its upper limit."""

    eta: FloatArray
    log_scale: float
    lower: FloatArray | float
    upper: FloatArray | float


class Density(NamedTuple):
    """The log density, up to terms in the value alone, and its derivatives in `eta` and `log_scale`."""

    log: FloatArray
    d_eta: FloatArray
    d_log_scale: FloatArray | float = 0.0


class Family(Protocol):
    continuous: ClassVar[bool]

    def density(self, value: FloatArray, conditional: Conditional) -> Density: ...

    def draw(self, conditional: Conditional, random: np.random.Generator) -> FloatArray: ...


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

    def density(self, value: FloatArray, conditional: Conditional) -> Density:
        normaliser = log_one_plus_exp(conditional.eta)
        return Density(value * conditional.eta - normaliser, value - np.exp(conditional.eta - normaliser))

    def draw(self, conditional: Conditional, random: np.random.Generator) -> FloatArray:
        return np.less(random.random(len(conditional.eta)), expit(conditional.eta)).astype(np.float64)


class Binomial:
    continuous: ClassVar[bool] = False

    def density(self, value: FloatArray, conditional: Conditional) -> Density:
        trials, normaliser = conditional.upper, log_one_plus_exp(conditional.eta)
        ways = gammaln(trials + 1) - gammaln(trials - value + 1)
        return Density(
            ways + value * conditional.eta - trials * normaliser,
            value - trials * np.exp(conditional.eta - normaliser),
        )

    def draw(self, conditional: Conditional, random: np.random.Generator) -> FloatArray:
        return random.binomial(
            np.maximum(conditional.upper, 0).astype(np.int64), expit(conditional.eta)
        ).astype(np.float64)


class Poisson:
    continuous: ClassVar[bool] = False

    def density(self, value: FloatArray, conditional: Conditional) -> Density:
        mean = np.exp(conditional.eta)
        return Density(value * conditional.eta - mean, value - mean)

    def draw(self, conditional: Conditional, random: np.random.Generator) -> FloatArray:
        return random.poisson(np.minimum(np.exp(conditional.eta), NO_LIMIT)).astype(np.float64)


@frozen
class Truncated:
    """A symmetric distribution, shifted, scaled and truncated at its limits."""

    continuous: ClassVar[bool] = True

    log_pdf: Callable[[FloatArray], FloatArray]
    score: Callable[[FloatArray], FloatArray]
    """The derivative of `log_pdf`."""
    cdf: Callable[[FloatArray], FloatArray]
    quantile: Callable[[FloatArray], FloatArray]

    def density(self, value: FloatArray, conditional: Conditional) -> Density:
        scale = np.exp(conditional.log_scale)
        z, low, high = (
            (point - conditional.eta) / scale for point in (value, conditional.lower, conditional.upper)
        )
        _, start, end = self._ends(low, high)
        mass = np.abs(end - start)
        at_low, at_high = (np.exp(np.maximum(self.log_pdf(limit), -700)) / mass for limit in (low, high))
        score = self.score(z)
        return Density(
            self.log_pdf(z) - conditional.log_scale - np.log(mass),
            (at_high - at_low - score) / scale,
            high * at_high - low * at_low - z * score - 1,
        )

    def draw(self, conditional: Conditional, random: np.random.Generator) -> FloatArray:
        scale = np.exp(conditional.log_scale)
        side, start, end = self._ends(
            (conditional.lower - conditional.eta) / scale, (conditional.upper - conditional.eta) / scale
        )
        z = side * self.quantile(start + (end - start) * random.random(len(side)))
        values: FloatArray = np.clip(conditional.eta + scale * z, conditional.lower, conditional.upper)
        return values

    def _ends(self, low: FloatArray, high: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
        """The cumulative probabilities at both limits, mirrored into the left tail, where they are exact."""
        side = np.where(low > 0, -1.0, 1.0)
        return side, self.cdf(side * low), self.cdf(side * high)


def _normal_log_pdf(z: FloatArray) -> FloatArray:
    return -0.5 * z * z - 0.5 * float(np.log(2 * np.pi))


def _t4_log_pdf(z: FloatArray) -> FloatArray:
    return float(np.log(3 / 8)) - 2.5 * np.log1p(z * z / 4)


def _t4_score(z: FloatArray) -> FloatArray:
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
    "student_t": Truncated(_t4_log_pdf, _t4_score, _t4_cdf, _t4_quantile),
}
