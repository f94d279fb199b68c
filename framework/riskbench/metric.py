"""The Metric interface: a function from a sample of people to an estimate and each row's influence on it."""

import math
from collections.abc import Callable
from typing import Literal

from attrs import frozen

from riskbench.dataset import OutcomeType
from riskbench.sample import Sample
from riskbench.spec.schema import Kind
from riskbench.stats.statistic import Statistic

ANY_OUTCOME: tuple[OutcomeType, ...] = ("binary", "censored", "competing")
RISKS: tuple[Kind, ...] = ("absolute", "net", "probability")
ANY_KIND: tuple[Kind, ...] = (*RISKS, "score")


@frozen(kw_only=True)
class Metric:
    """A measure of performance, as a plugin registers it.

    `compute` handles one model on one set of people. The evaluator adds standard errors, confidence
    intervals, clusters, paired differences, subgroups and horizons.
    """

    name: str
    """Its name under a study's `metrics`, and in results.csv."""
    label: str
    """Its name in reports."""
    compute: Callable[[Sample], Statistic]
    """Takes a `Sample` and returns a `Statistic`, or raises `Undefined`."""
    method: str = ""
    """One sentence for the report, saying how it is estimated, with its citation."""
    range: tuple[float, float] = (-math.inf, math.inf)
    """The lowest and highest possible values. Confidence intervals stay within them."""
    better: Literal["higher", "lower"] | None = None
    """Which direction is better, if either is."""
    ideal: float | None = None
    """The value that `p_value` tests: that of a calibrated model, or of no change in a comparison."""
    scale: Literal["linear", "log"] = "linear"
    """The scale of standard errors and confidence intervals. On `log`, two models are compared by ratio."""
    subject: Literal["model", "comparison", "cohort"] = "model"
    """What it measures: one `model`, a `comparison` with `sample.reference`, or the `cohort` alone."""
    at: Literal["threshold", "cut"] | None = None
    """Computed at each of the study's thresholds or cuts, which it finds in `sample.threshold`."""
    needs: tuple[Literal["cuts", "expected_events"], ...] = ()
    """What it reads that a study supplies only on request: `sample.cuts`, or `sample.expected_events`."""
    unit: Literal["plain", "percent"] = "plain"
    """How reports show it: as it is, or times 100. results.csv always holds the value as it is."""
    kinds: tuple[Kind, ...] = RISKS
    """The kinds of prediction that it accepts. Default: all but `score`."""
    outcomes: tuple[OutcomeType, ...] = ANY_OUTCOME
    """The types of outcome that it accepts, of `binary`, `censored` and `competing`. Default: all."""
    standard: tuple[OutcomeType, ...] = ()
    """The types of outcome for which it is computed without being asked for."""
    accepts_weights: bool = True
    """Whether it is defined with sampling weights. If not, a weighted study leaves its rows empty."""
    jackknife_exception: str = ""
    """If the influence is not the infinitesimal jackknife's, why not. `check_metric` then skips that test."""
