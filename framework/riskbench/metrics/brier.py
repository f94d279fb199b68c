"""Overall accuracy: the Brier score and its scaled form."""

import math

import numpy as np

from riskbench.metric import ANY_OUTCOME, Metric
from riskbench.metrics.observed import observed
from riskbench.sample import Sample
from riskbench.stats.statistic import Statistic


def brier(sample: Sample) -> Statistic:
    return sample.mean(np.square(sample.event - sample.risk))


def ipa(sample: Sample) -> Statistic:
    sample.require()
    risk = observed(sample)
    return 1 - brier(sample) / (risk * (1 - risk))


METRICS = (
    Metric(
        name="brier",
        label="Brier score",
        compute=brier,
        method="The Brier score is the mean squared difference between outcome and risk, with censoring "
        "weights (Graf et al. 1999).",
        range=(0, 1),
        better="lower",
        standard=ANY_OUTCOME,
    ),
    Metric(
        name="ipa",
        label="Scaled Brier (IPA)",
        compute=ipa,
        method="The index of prediction accuracy is one minus the ratio of the Brier score to that of giving "
        "everyone the observed risk (Kattan and Gerds 2018).",
        range=(-math.inf, 1),
        better="higher",
        standard=ANY_OUTCOME,
    ),
)
