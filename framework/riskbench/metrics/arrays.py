"""The evaluator's AUC and ROC curve on bare arrays, for plugins that run analyses of their own."""

import math

import numpy as np

from riskbench.censoring.follow_up import FollowUp
from riskbench.columns import BoolArray, FloatArray, IntArray
from riskbench.dataset import Outcome
from riskbench.metrics.auc import auc
from riskbench.metrics.roc import coarse_roc_curve, roc_curve
from riskbench.metrics.steps import Groups, Steps
from riskbench.sample import Sample
from riskbench.stats.statistic import Undefined


def binary_auc(
    scores: FloatArray, event: BoolArray, weight: FloatArray | None = None, strata: IntArray | None = None
) -> float:
    """The AUC within strata, whose codes start at 0. NaN without a pair of a case and a control."""
    try:
        return auc(_sample(scores, event, weight, strata)).estimate
    except Undefined:
        return math.nan


def binary_roc(
    scores: FloatArray,
    event: BoolArray,
    weight: FloatArray | None = None,
    strata: IntArray | None = None,
    *,
    fewest: int = 0,
) -> dict[str, FloatArray]:
    """`false_positive_rate` and `sensitivity`. Raises `Undefined` where the AUC is NaN.

    For a curve that is written to a file, give `fewest`: no step then holds fewer events.
    """
    sample = _sample(scores, event, weight, strata)
    if fewest:
        steps = Steps(sample.risk, sample.event, np.arange(len(scores)), Groups(fewest))
        curve = coarse_roc_curve(sample, (), steps)
    else:
        curve = roc_curve(sample, ())
    return {name: values for name, values in curve.items() if name != "threshold"}


def _sample(
    scores: FloatArray, event: BoolArray, weight: FloatArray | None, strata: IntArray | None
) -> Sample:
    follow_up = FollowUp.of(Outcome(event.astype(np.int8), weight=weight), None)
    return Sample(follow_up, scores, strata).within(follow_up)
