"""Calibration in the large: observed risk, expected risk and their ratio."""

import math

from attrs import evolve

from riskbench.metric import ANY_KIND, ANY_OUTCOME, Metric
from riskbench.sample import Sample
from riskbench.stats.statistic import Statistic, Undefined


def observed(sample: Sample) -> Statistic:
    return sample.mean(sample.event)


def observed_with_note(sample: Sample) -> Statistic:
    """Where censoring is estimated within strata, the note has the figure that one curve would give."""
    follow_up, statistic = sample.follow_up, observed(sample)
    if not follow_up.adjusted:
        return statistic
    note = f"adjusted for censoring by strata; plain {follow_up.estimator} gives {follow_up.plain_risk:.4g}"
    return evolve(statistic, note=note)


def expected(sample: Sample) -> Statistic:
    return sample.baseline_mean(sample.risk)


def eo_ratio(sample: Sample) -> Statistic:
    sample.require(nonevents=False)
    return expected(sample) / observed(sample)


def eo_ratio_poisson(sample: Sample) -> Statistic:
    return Statistic(eo_ratio(sample).estimate, se=1 / math.sqrt(sample.follow_up.events))


def eo_ratio_counts(sample: Sample) -> Statistic:
    sample.require(nonevents=False)
    risk = sample.expected_events
    if risk is None and sample.follow_up.censored.any():
        raise Undefined("it needs a model that gives net risk to each person's potential end of follow-up")
    return sample.baseline_mean(sample.risk if risk is None else risk) / sample.baseline_mean(sample.event)


METRICS = (
    Metric(
        name="observed",
        label="Observed risk",
        unit="percent",
        compute=observed_with_note,
        method="Observed risk is the Aalen-Johansen estimate (Aalen and Johansen 1978), which is one minus "
        "Kaplan-Meier when nothing competes, and the share with the event when nobody is censored.",
        range=(0, 1),
        subject="cohort",
        kinds=ANY_KIND,
        standard=ANY_OUTCOME,
    ),
    Metric(
        name="expected",
        label="Expected risk",
        unit="percent",
        compute=expected,
        method="Expected risk is the mean predicted risk.",
        range=(0, 1),
        standard=ANY_OUTCOME,
    ),
    Metric(
        name="eo_ratio",
        label="E/O",
        compute=eo_ratio,
        method="E/O is expected over observed risk, with an interval on the log scale in which both vary.",
        range=(0, math.inf),
        ideal=1,
        scale="log",
        standard=ANY_OUTCOME,
    ),
    Metric(
        name="eo_ratio_poisson",
        label="E/O (Poisson interval)",
        compute=eo_ratio_poisson,
        method="The Poisson interval of E/O takes one over the number of events as the variance of its "
        "logarithm, and so ignores clusters (as in Table 2 of MacInnis et al. 2013).",
        range=(0, math.inf),
        ideal=1,
        scale="log",
        accepts_weights=False,
        jackknife_exception="the count of events is taken to be Poisson",
    ),
    Metric(
        name="eo_ratio_counts",
        label="E/O (counts)",
        needs=("expected_events",),
        compute=eo_ratio_counts,
        method="E/O of counts divides the events expected over each person's own follow-up by those seen, "
        "with a reconstruction of the family-robust interval of MacInnis et al. (2013).",
        range=(0, math.inf),
        ideal=1,
        scale="log",
    ),
)
