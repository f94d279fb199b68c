"""Fitted coefficients with their covariance, and what is read from them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from attrs import frozen

from riskbench.columns import FloatArray
from riskbench.stats.intervals import t_quantile, t_tails

CONFIDENCE = 0.95


def printed(value: float, margin: float | None = None) -> str:
    """A number for a spec, with its confidence interval if it has a margin of error."""
    if margin is None:
        return f"{value:.10g}"
    digits = 4 + int(np.clip(math.log10(max(abs(value), 1e-300) / max(margin / 2, 1e-300)), 0, 6))
    return f"{value:.10g} ({value - margin:.{digits}g} to {value + margin:.{digits}g})"


@frozen(eq=False)
class Estimates:
    """Coefficients on the log scale, with 95% confidence intervals and Wald tests."""

    names: tuple[str, ...]
    """The name of each coefficient."""
    coefficients: FloatArray
    """The log odds ratios or log hazard ratios, and any intercept."""
    covariance: FloatArray
    """The uncorrected sandwich if the fit was robust, and otherwise `model_covariance`."""
    model_covariance: FloatArray
    """The inverse of the information."""
    corrected_covariance: FloatArray
    """`covariance` with the small-sample correction, which confidence intervals and p-values use."""
    freedom: FloatArray
    """Each coefficient's degrees of freedom. A sum of coefficients takes the fewest among them."""

    @classmethod
    def model_based(cls, names: tuple[str, ...], coefficients: FloatArray, covariance: FloatArray) -> Self:
        """Make estimates with a model-based covariance and normal confidence intervals.

        Args:
            names: The name of each coefficient.
            coefficients: Their values.
            covariance: The inverse of the information.

        Returns:
            The estimates.
        """
        return cls(names, coefficients, covariance, covariance, covariance, np.full(len(names), np.inf))

    @property
    def errors(self) -> FloatArray:
        """The standard errors, from `covariance`."""
        return np.sqrt(np.diag(self.covariance))

    @property
    def margins(self) -> FloatArray:
        """The half-widths of the 95% confidence intervals."""
        quantiles = np.array([t_quantile(CONFIDENCE, freedom) for freedom in self.freedom])
        margins: FloatArray = quantiles * np.sqrt(np.diag(self.corrected_covariance))
        return margins

    def transformed(self, names: tuple[str, ...], matrix: FloatArray) -> "Estimates":
        """Take linear combinations of the coefficients.

        Args:
            names: A name for each combination.
            matrix: One row for each combination, and one column for each coefficient.

        Returns:
            Their estimates.
        """
        plain, model, corrected = (
            matrix @ each @ matrix.T
            for each in (self.covariance, self.model_covariance, self.corrected_covariance)
        )
        freedom = np.where(matrix != 0, self.freedom, np.inf).min(axis=1)
        return Estimates(names, matrix @ self.coefficients, plain, model, corrected, freedom)

    def printed(self) -> dict[str, str]:
        """Write the coefficients as a spec holds them.

        Returns:
            By name, text such as `0.41 (0.22 to 0.6)`.
        """
        return dict(zip(self.names, map(printed, self.coefficients, self.margins), strict=True))

    def ratio(self, contrast: Mapping[str, float]) -> dict[str, float]:
        """Exponentiate a weighted sum of coefficients.

        Args:
            contrast: The weights, by the coefficient's name.

        Returns:
            `ratio`, and its confidence limits `lower` and `upper`.
        """
        total = self.transformed(("",), np.array([[contrast.get(name, 0.0) for name in self.names]]))
        with np.errstate(over="ignore"):
            ratios = np.exp(total.coefficients + total.margins * [0, -1, 1])
        return dict(zip(("ratio", "lower", "upper"), ratios.tolist(), strict=True))

    def wald(self, names: Sequence[str]) -> dict[str, float]:
        """Test that some coefficients are all zero. With finite degrees of freedom the test is Hotelling's.

        Args:
            names: Those coefficients.

        Returns:
            `chi_square`, `df` and `p_value`. Only the p-value has the small-sample correction.
        """
        from scipy.special import chdtrc, fdtrc

        places, count = [self.names.index(name) for name in names], len(names)
        plain, corrected = (
            _squared_distance(self.coefficients[places], covariance[np.ix_(places, places)])
            for covariance in (self.covariance, self.corrected_covariance)
        )
        own = 1 / self.freedom[places]
        if instability := (np.minimum.outer(own, own).sum() + own.sum()) / (count * (count + 1)):
            rest = max(1 / instability - count + 1, 1)
            p_value = fdtrc(count, rest, corrected * rest / (rest + count - 1) / count)
        else:
            p_value = chdtrc(count, corrected)
        return {"chi_square": plain, "df": count, "p_value": float(p_value)}

    def intervals(self) -> list[dict[str, Any]]:
        """Tabulate the coefficients.

        Returns:
            Rows of `term`, `estimate`, `se`, `lower` and `upper`.
        """
        return [
            {"term": name, "estimate": value, "se": se, "lower": value - margin, "upper": value + margin}
            for name, value, se, margin in zip(
                self.names, self.coefficients, self.errors, self.margins, strict=True
            )
        ]

    def ratios(self) -> list[dict[str, Any]]:
        """Tabulate the coefficients with their odds or hazard ratios.

        Returns:
            Rows of `term`, `estimate`, `se`, `model_se`, `ratio`, its `lower` and `upper`, and `p_value`.
        """
        model_errors = np.sqrt(np.diag(self.model_covariance))
        scores = np.abs(self.coefficients) / np.sqrt(np.diag(self.corrected_covariance))
        return [
            {"term": name, "estimate": self.coefficients[at], "se": self.errors[at]}
            | {"model_se": model_errors[at]}
            | self.ratio({name: 1})
            | {"p_value": t_tails(scores[at], self.freedom[at])}
            for at, name in enumerate(self.names)
        ]


def _squared_distance(coefficients: FloatArray, covariance: FloatArray) -> float:
    errors = np.sqrt(np.diag(covariance))
    scores = coefficients / errors
    return float(scores @ np.linalg.lstsq(covariance / np.outer(errors, errors), scores)[0])
