"""The area under the ROC curve at the horizon."""

import numpy as np

from riskbench.columns import FloatArray
from riskbench.metric import ANY_KIND, ANY_OUTCOME, Metric
from riskbench.metrics.ranking import rank
from riskbench.sample import Sample
from riskbench.stats.arithmetic import dot
from riskbench.stats.statistic import Statistic, Undefined


def auc(sample: Sample) -> Statistic:
    area, terms = _area(sample, sample.ipcw_weight)
    return share_of_pairs(sample, area, sample.influence(terms))


def auc_uncensored(sample: Sample) -> Statistic:
    return share_of_pairs(sample, *_area(sample, sample.weight * ~sample.follow_up.censored))


def share_of_pairs(sample: Sample, share: float, influence: FloatArray) -> Statistic:
    """An AUC or a concordance. If every pair agrees, it is as certain as a count of the smaller class."""
    note, resolution = "", 0.0
    if share < 0.5 - 1e-9:
        note = "below 0.5: check that higher values mean higher risk, not survival"
    if not 1e-9 < share < 1 - 1e-9:
        events = sample.follow_up.events
        controls = np.count_nonzero(~sample.follow_up.censored) - events
        resolution = 1 / min(events, int(controls) or events)
    return Statistic(share, influence, note, resolution=resolution)


def _area(sample: Sample, weight: FloatArray) -> tuple[float, FloatArray]:
    """The share of case-control pairs in the right order, and the influence with `weight` taken as given."""
    sample.require()
    ranking = sample.shared(rank)
    cases, controls = ranking.tally(sample, weight)
    all_cases, all_controls = ranking.in_stratum(cases), ranking.in_stratum(controls)
    pairs = dot(cases, all_controls)
    if not pairs:
        raise Undefined("no stratum has both a case and a control")
    outranked = ranking.below(controls)
    area = dot(cases, outranked) / pairs
    of_control = all_cases * (1 - area) - ranking.below(cases)
    of_case = outranked - area * all_controls
    terms = (of_control / pairs)[ranking.slot]
    rows = np.flatnonzero(sample.event)
    terms[rows] = (of_case / pairs)[ranking.slot[rows]]
    terms *= weight
    return area, terms


METRICS = (
    Metric(
        name="auc",
        label="AUC",
        compute=auc,
        method="The AUC is the chance that someone with the event by the horizon is ranked above someone "
        "without, with IPCW, and with competing events as controls (Blanche et al. 2013).",
        range=(0, 1),
        better="higher",
        kinds=ANY_KIND,
        standard=ANY_OUTCOME,
    ),
    Metric(
        name="auc_uncensored",
        label="AUC (uncensored only)",
        compute=auc_uncensored,
        method="The uncensored AUC leaves out everyone censored before the horizon (MacInnis et al. 2013).",
        range=(0, 1),
        better="higher",
        kinds=ANY_KIND,
    ),
)
