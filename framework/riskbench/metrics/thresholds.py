"""What follows from calling everyone at or above a threshold positive."""

import math
from functools import partial

import numpy as np
from attrs import evolve

from riskbench.censoring.follow_up import FollowUp
from riskbench.columns import BoolArray, FloatArray, IntArray
from riskbench.metric import ANY_OUTCOME, Metric
from riskbench.sample import Sample
from riskbench.stats.arithmetic import dot
from riskbench.stats.statistic import Statistic, Undefined

# A risk of 1.67% divided by 100 must reach a cut of 0.0167.
NOISE = 1e-12


def at_or_above(risk: FloatArray, threshold: float) -> BoolArray:
    return risk >= threshold * (1 - NOISE)


def category(risk: FloatArray, cuts: FloatArray | tuple[float, ...]) -> IntArray:
    """How many of the cuts each risk reaches."""
    reached = np.zeros(len(risk), dtype=np.int16)
    for cut in cuts:
        reached += at_or_above(risk, cut)
    return reached


def cases_among(follow_up: FollowUp, groups: list[IntArray]) -> Statistic:
    """The share of everyone who is a case in one of the groups, from each group's own follow-up."""
    follow_up.require_complete()
    cases, terms, note = 0.0, np.zeros(len(follow_up)), ""
    for rows in filter(len, groups):
        group = follow_up.subset(rows)
        found = group.cases()
        cases, terms[group.rows], note = cases + found.estimate, found.influence, note or found.note
    share = Statistic(cases, terms, note) / Statistic(follow_up.total, follow_up.weight)
    weights = follow_up.ipcw_weight[follow_up.event] if follow_up.events else follow_up.ipcw_weight
    return evolve(share, resolution=dot(weights, weights) / weights.sum() / follow_up.total)


def share_above_cut(sample: Sample) -> Statistic:
    return sample.baseline_mean(_positive(sample))


def net_benefit(sample: Sample) -> Statistic:
    true_positives = cases_among(sample.follow_up, [np.flatnonzero(_positive(sample))])
    return (true_positives - sample.threshold * share_above_cut(sample)) / (1 - sample.threshold)


def sensitivity(sample: Sample) -> Statistic:
    sample.require(nonevents=False)
    return sample.mean(_positive(sample), among=sample.event)


def specificity(sample: Sample) -> Statistic:
    sample.require(events=False)
    return sample.mean(~_positive(sample), among=~sample.event)


def _predictive_value(positive: bool, sample: Sample) -> Statistic:
    among = _positive(sample) == positive
    if not np.any(among & ~sample.follow_up.censored):
        raise Undefined(
            f"nobody with a known outcome is {'at or above' if positive else 'below'} the threshold"
        )
    risk = cases_among(sample.follow_up, [np.flatnonzero(among)]) / sample.baseline_mean(among)
    return risk if positive else 1 - risk


def _positive(sample: Sample) -> BoolArray:
    return at_or_above(sample.risk, sample.threshold)


_WEIGHTED = "under the IPCW weights of the AUC"

METRICS = (
    Metric(
        name="share_above_cut",
        label="Share at or above",
        unit="percent",
        compute=share_above_cut,
        method="The share at or above a cut is that of all people, whatever their outcome.",
        range=(0, 1),
        at="cut",
        standard=ANY_OUTCOME,
    ),
    Metric(
        name="net_benefit",
        label="Net benefit",
        compute=net_benefit,
        method="Net benefit is the share of true positives less that of false positives times the odds of "
        "the threshold, from the observed risk among the positives (Vickers et al. 2008).",
        range=(-math.inf, 1),
        better="higher",
        at="threshold",
        standard=ANY_OUTCOME,
    ),
    *(
        Metric(
            name=label.lower(),
            label=label,
            unit="percent",
            compute=compute,
            method=f"{label} is {meaning}.",
            range=(0, 1),
            better="higher",
            at="threshold",
            standard=ANY_OUTCOME,
        )
        for label, compute, meaning in (
            ("Sensitivity", sensitivity, f"the share of those with the event who are positive, {_WEIGHTED}"),
            ("Specificity", specificity, f"the share of those without it who are negative, {_WEIGHTED}"),
            ("PPV", partial(_predictive_value, True), "the observed risk at or above the threshold"),
            ("NPV", partial(_predictive_value, False), "one minus the observed risk below the threshold"),
        )
    ),
)
