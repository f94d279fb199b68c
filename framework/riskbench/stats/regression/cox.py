"""Cox regression with ties, weights, strata, late entry and the sandwich variance.

The distinct event times of every stratum are numbered from 1, and a person is at risk at those after
`first` and up to `last`. Every sum over risk sets is then a sparse product and a running total, which
costs one pass over the people and no sort of them.
"""

from typing import Literal, TypeAlias

import numpy as np
from attrs import frozen

from riskbench.columns import BoolArray, FloatArray, IntArray
from riskbench.stats.regression.design import Design, require_events
from riskbench.stats.regression.estimates import Estimates
from riskbench.stats.regression.likelihood import gram, maximise, sparse, standardised
from riskbench.stats.regression.sandwich import cluster_numbers, sandwich

Ties: TypeAlias = Literal["efron", "breslow"]

_DECIMALS = 9  # times that differ only beyond these are tied


@frozen(eq=False)
class CoxFit:
    """What `cox_fit` returns: the coefficients and the baseline hazard."""

    estimates: Estimates
    """The log hazard ratios."""
    centre: float
    """The mean linear predictor, at which the baseline hazard is given."""
    times: FloatArray
    """The event times, by stratum and then rising."""
    strata: IntArray
    """The stratum of each of `times`."""
    hazards: FloatArray
    """The baseline hazard's step at each time: Breslow's estimator, or Efron's under his rule for ties."""

    def survival(self, years: FloatArray, stratum: int = 0) -> FloatArray:
        """Estimate survival at the mean linear predictor.

        Args:
            years: The times.
            stratum: The stratum's code.

        Returns:
            The survival at each time.
        """
        own = self.strata == stratum
        passed = np.searchsorted(self.times[own], np.round(years, _DECIMALS), side="right")
        survival: FloatArray = np.exp(-np.append(0.0, np.cumsum(self.hazards[own]))[passed])
        return survival


def cox_fit(
    design: Design,
    time: FloatArray,
    event: BoolArray,
    weight: FloatArray | None = None,
    cluster: IntArray | None = None,
    *,
    entry: FloatArray | None = None,
    strata: IntArray | None = None,
    ties: Ties = "efron",
    robust: bool = False,
) -> CoxFit:
    """Fit a Cox proportional hazards model.

    Args:
        design: The covariates.
        time: When each person's follow-up ends.
        event: Whether it ends in the event.
        weight: Sampling weights.
        cluster: Non-negative codes, for cluster-robust standard errors.
        entry: For left truncation: the time after which each person is at risk.
        strata: Codes from 0. Each stratum has a baseline hazard of its own.
        ties: `efron` or `breslow`.
        robust: Whether to use the sandwich variance. Without it, `cluster` is ignored.

    Returns:
        The coefficients and the baseline hazard.

    Raises:
        InputError: If there are no events or too few clusters, or a term is constant, collinear or separates
            the outcomes.
    """
    require_events(event)
    weight = np.ones(len(time)) if weight is None else weight
    values, means, deviations = standardised(design, weight)
    grid = _grid(time, event, entry, strata)
    loss = _PartialLikelihood(design, grid, event, weight, ties)
    coefficients, inverse = maximise(loss, values, design.names, np.zeros(len(means)), weight[event].sum())

    ratios = np.exp(values @ coefficients)
    estimates = Estimates.model_based(design.names, coefficients, inverse)
    if robust:
        estimates = loss.robust(estimates, ratios, values, *cluster_numbers(cluster, len(time), len(means)))
    estimates = estimates.transformed(design.names, np.diag(1 / deviations))
    return CoxFit(
        estimates,
        float(means @ estimates.coefficients),
        grid.times,
        grid.strata,
        (loss.by_time @ loss.hazards(ratios))[1:],
    )


@frozen(eq=False)
class _Grid:
    times: FloatArray
    strata: IntArray
    first: IntArray
    last: IntArray


def _grid(time: FloatArray, event: BoolArray, entry: FloatArray | None, strata: IntArray | None) -> _Grid:
    time = np.round(time, _DECIMALS)
    times = np.unique(time[event])
    last = np.searchsorted(times, time, side="right")
    first = (
        np.zeros_like(last) if entry is None else np.searchsorted(times, np.round(entry, _DECIMALS), "right")
    )
    if strata is None:
        return _Grid(times, np.zeros(len(times), dtype=np.int64), first, last)
    span = len(times) + 1
    offsets = strata.astype(np.int64) * span
    keys = np.unique((offsets + last)[event])
    first, last = (np.searchsorted(keys, offsets + rank, side="right") for rank in (first, last))
    return _Grid(times[keys % span - 1], keys // span, first, last)


class _PartialLikelihood:
    """A function of each covariate pattern's linear predictor. It has one factor, or step, for each event.

    Under Efron's rule, step k of d tied events removes the fraction k / d of those cases from the risk set.
    """

    def __init__(self, design: Design, grid: _Grid, event: BoolArray, weight: FloatArray, ties: Ties) -> None:
        self.patterns, self.grid, self.weight = design.patterns, grid, weight
        self.cases, self.late = np.flatnonzero(event), np.flatnonzero(grid.first)
        cases, late, shape = self.cases, self.late, (len(design.values), len(grid.times) + 1)
        self.leaving = sparse(weight, self.patterns, grid.last, shape) - sparse(
            weight[late], self.patterns[late], grid.first[late], shape
        )
        self.failing = sparse(weight[cases], self.patterns[cases], grid.last[cases], shape)
        self.observed = design.totals(weight * event)

        self.at = np.sort(grid.last[cases])
        steps = np.arange(len(cases))
        self.tied = np.bincount(self.at)[self.at]
        self.removed = (steps - np.searchsorted(self.at, self.at)) / self.tied * (ties == "efron")
        self.step_weight = np.bincount(grid.last[cases], weight[cases])[self.at] / self.tied
        self.by_time = sparse(np.ones(len(cases)), self.at, steps, (shape[1], len(cases)))

    def total(self, predictor: FloatArray) -> float:
        at_risk = self._at_risk(np.exp(predictor)[:, None])[:, 0]
        if not at_risk.min() > 0:
            return np.inf
        return float(self.step_weight @ np.log(at_risk) - self.observed @ predictor)

    def score_and_information(
        self, predictor: FloatArray, design: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        ratios = np.exp(predictor)
        hazards = self.hazards(ratios)
        whole, spared = self._accrued(hazards[:, None])
        expected = ratios * (self.leaving @ whole - self.failing @ spared)[:, 0]
        means = self._means(ratios, design.T, hazards)
        return self.observed - expected, gram(design.T, expected) - gram(means, self.step_weight)

    def hazards(self, ratios: FloatArray) -> FloatArray:
        return self.step_weight / self._at_risk(ratios[:, None])[:, 0]

    def robust(
        self, fit: Estimates, ratios: FloatArray, values: FloatArray, clusters: IntArray, count: int
    ) -> Estimates:
        """Each cluster's score is held as a sparse matrix of multiples of a few vectors."""
        first, last, cases, late = self.grid.first, self.grid.last, self.cases, self.late
        hazards = self.hazards(ratios)
        means = self._means(ratios, values, hazards)
        whole, spared = (part[:, 0] for part in self._accrued(hazards[:, None]))
        whole_means, spared_means = self._accrued(hazards[:, None] * means)
        risk = self.weight * ratios[self.patterns]
        residuals = risk * (whole[first] - whole[last])
        residuals[cases] += self.weight[cases] + risk[cases] * spared[last[cases]]

        vectors = [values, whole_means, spared_means, self.by_time @ (means / self.tied[:, None])]
        starts = np.cumsum([0, *map(len, vectors)])
        parts = [
            (residuals, clusters, self.patterns),
            (risk, clusters, starts[1] + last),
            (-risk[late], clusters[late], starts[1] + first[late]),
            (-risk[cases], clusters[cases], starts[2] + last[cases]),
            (-self.weight[cases], clusters[cases], starts[3] + last[cases]),
        ]
        multiples, rows, columns = map(np.concatenate, zip(*parts, strict=True))

        def information(rows: IntArray) -> FloatArray:
            """Approximate, from each person's distance to their risk sets' mean. Only for leverage."""
            hazard = whole[last[rows]] - whole[first[rows]]
            rows, hazard = rows[hazard > 0], hazard[hazard > 0]
            others = (whole_means[last[rows]] - whole_means[first[rows]]) / hazard[:, None]
            return gram(values[self.patterns[rows]] - others, risk[rows] * hazard)

        scores = sparse(multiples, rows, columns, (count, starts[-1]))
        return sandwich(fit, scores, np.concatenate(vectors), clusters, self.weight, information)

    def _at_risk(self, values: FloatArray) -> FloatArray:
        """At each step, the weighted sums over those at risk."""
        sums: FloatArray = np.cumsum((self.leaving.T @ values)[::-1], axis=0)[::-1][self.at]
        if self.removed.any():
            sums -= self.removed[:, None] * (self.failing.T @ values)[self.at]
        return sums

    def _means(self, ratios: FloatArray, values: FloatArray, hazards: FloatArray) -> FloatArray:
        """At each step, the mean of the design over those at risk, weighted by their hazard."""
        return self._at_risk(ratios[:, None] * values) * (hazards / self.step_weight)[:, None]

    def _accrued(self, steps: FloatArray) -> tuple[FloatArray, FloatArray]:
        """At each time, the running total of the steps, and the part that Efron's rule removes for a case."""
        return np.cumsum(self.by_time @ steps, axis=0), self.by_time @ (self.removed[:, None] * steps)
