"""Fitted coefficients with their covariance, and what is read from them."""

import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import Any

import numpy as np
from attrs import frozen

from riskbench.columns import FloatArray

Z_95 = NormalDist().inv_cdf(0.975)


def printed(value: float, error: float | None = None) -> str:
    """A number for a spec, with its 95% interval if it has a standard error."""
    if error is None:
        return f"{value:.10g}"
    lower, upper = value - Z_95 * error, value + Z_95 * error
    digits = 4 + int(np.clip(math.log10(max(abs(value), 1e-300) / max(error, 1e-300)), 0, 6))
    return f"{value:.10g} ({lower:.{digits}g} to {upper:.{digits}g})"


@frozen(eq=False)
class Estimates:
    """On the log scale."""

    names: tuple[str, ...]
    coefficients: FloatArray
    covariance: FloatArray
    """The sandwich, if the fit was robust."""
    model_covariance: FloatArray
    """The inverse of the information."""

    @property
    def errors(self) -> FloatArray:
        return np.sqrt(np.diag(self.covariance))

    def transformed(self, names: tuple[str, ...], matrix: FloatArray) -> "Estimates":
        """Linear combinations of the coefficients, one to a row of the matrix."""
        covariances = (matrix @ each @ matrix.T for each in (self.covariance, self.model_covariance))
        return Estimates(names, matrix @ self.coefficients, *covariances)

    def printed(self) -> dict[str, str]:
        return dict(zip(self.names, map(printed, self.coefficients, self.errors), strict=True))

    def ratio(self, contrast: Mapping[str, float]) -> dict[str, float]:
        """The exponential of a weighted sum of coefficients, with its 95% interval."""
        weights = np.array([contrast.get(name, 0.0) for name in self.names])
        centre, margin = weights @ self.coefficients, Z_95 * np.sqrt(weights @ self.covariance @ weights)
        with np.errstate(over="ignore"):
            ratios = np.exp([centre, centre - margin, centre + margin])
        return dict(zip(("ratio", "lower", "upper"), ratios.tolist(), strict=True))

    def wald(self, names: Sequence[str]) -> dict[str, float]:
        """The test that these coefficients are all zero."""
        from scipy.special import chdtrc

        places = [self.names.index(name) for name in names]
        errors = self.errors[places]
        scores = self.coefficients[places] / errors
        correlation = self.covariance[np.ix_(places, places)] / np.outer(errors, errors)
        statistic = float(scores @ np.linalg.lstsq(correlation, scores)[0])
        return {"chi_square": statistic, "df": len(names), "p_value": float(chdtrc(len(names), statistic))}

    def intervals(self) -> list[dict[str, Any]]:
        """The coefficients with their 95% intervals."""
        return [
            {
                "term": name,
                "estimate": value,
                "se": se,
                "lower": value - Z_95 * se,
                "upper": value + Z_95 * se,
            }
            for name, value, se in zip(self.names, self.coefficients, self.errors, strict=True)
        ]

    def ratios(self) -> list[dict[str, Any]]:
        """The coefficients, each with its ratio, that ratio's 95% interval, and its test."""
        model_errors = np.sqrt(np.diag(self.model_covariance))
        return [
            {"term": name, "estimate": value, "se": error, "model_se": model_error}
            | self.ratio({name: 1})
            | {"p_value": math.erfc(abs(value) / error / math.sqrt(2))}
            for name, value, error, model_error in zip(
                self.names, self.coefficients, self.errors, model_errors, strict=True
            )
        ]
