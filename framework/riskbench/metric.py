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
    """What a plugin registers. The evaluator adds errors, clusters, differences, subgroups and horizons."""

    name: str
    label: str
    compute: Callable[[Sample], Statistic]
    method: str = ""
    """One sentence for the report, saying how it is estimated, with its citation."""
    range: tuple[float, float] = (-math.inf, math.inf)
    better: Literal["higher", "lower"] | None = None
    ideal: float | None = None
    """The value that `p_value` tests: that of a calibrated model, or of no change in a comparison."""
    scale: Literal["linear", "log"] = "linear"
    """Where errors and intervals are formed. On the log scale, two models' contrast is a ratio."""
    subject: Literal["model", "comparison", "cohort"] = "model"
    """A comparison is of a model with `sample.reference`; a metric of the cohort uses no model."""
    at: Literal["threshold", "cut"] | None = None
    """Computed at each of the study's thresholds or cuts, which it finds in `sample.threshold`."""
    needs: tuple[Literal["cuts", "expected_events"], ...] = ()
    """What it reads that a study supplies only on request: `sample.cuts`, or `sample.expected_events`."""
    unit: Literal["plain", "percent"] = "plain"
    """How reports show it. results.csv always holds the fraction."""
    kinds: tuple[Kind, ...] = RISKS
    outcomes: tuple[OutcomeType, ...] = ANY_OUTCOME
    standard: tuple[OutcomeType, ...] = ()
    """The outcomes for which it is computed without being asked for."""
    accepts_weights: bool = True
    jackknife_exception: str = ""
    """Why the influence is not the derivative in the weights, where it is not."""
