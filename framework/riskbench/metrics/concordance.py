"""Concordance: among pairs whose order of events is known, the share that the model ranks rightly."""

import numpy as np
from attrs import Factory, define

from riskbench.censoring.follow_up import CENSORED, COMPETING, EVENT_FREE, KEY_BITS, LATE
from riskbench.censoring.weights import Censoring
from riskbench.columns import FloatArray, IntArray
from riskbench.metric import ANY_KIND, Metric
from riskbench.metrics.auc import share_of_pairs
from riskbench.metrics.ranking import rank
from riskbench.sample import Sample
from riskbench.stats.pairs import Points, pair_sums
from riskbench.stats.statistic import Statistic, Undefined


@define
class _Pairs:
    """Gathers each row's concordant and comparable pairs, as two rows of one array."""

    sample: Sample
    cases: IntArray = Factory(lambda self: np.flatnonzero(self.sample.event), takes_self=True)
    sums: FloatArray = Factory(lambda self: np.zeros((2, len(self.sample.risk))), takes_self=True)

    def add(
        self, case_weight: FloatArray, rows: slice | IntArray, weight: FloatArray, time: IntArray
    ) -> tuple[FloatArray, FloatArray]:
        """Pair each case with those of `rows` that have a later `time`, and return both sides' sums."""
        ranking = self.sample.shared(rank)
        sides = [
            Points(time[side], ranking.slot[side], weights)
            for side, weights in ((self.cases, case_weight), (rows, weight[rows]))
        ]
        # Earlier strata rank lower, so their pairs score 0. Ranked by stratum alone, the rest score a half.
        strata = [ranking.stratum[side.rank] for side in sides]
        sides = [
            side._replace(time=(s << KEY_BITS) + side.time) for side, s in zip(sides, strata, strict=True)
        ]
        concordant = pair_sums(*sides)
        tied = pair_sums(*(side._replace(rank=s) for side, s in zip(sides, strata, strict=True)))
        of_cases, of_rows = (np.stack([c, 2 * t]) for c, t in zip(concordant, tied, strict=True))
        self.sums[:, self.cases] += of_cases
        self.sums[:, rows] += of_rows
        return of_cases, of_rows

    def share(self, through_censoring: FloatArray | float = 0) -> Statistic:
        concordant, comparable = self.sums.sum(axis=1) / 2
        if comparable <= 1e-13 * self.sample.follow_up.total**2:
            raise Undefined("no pair can be compared")
        parts = self.sums + through_censoring
        share = float(concordant / comparable)
        return share_of_pairs(self.sample, share, (parts[0] - share * parts[1]) / comparable)


def c_harrell(sample: Sample) -> Statistic:
    sample.require(nonevents=False)
    pairs = _Pairs(sample)
    pairs.add(sample.weight[pairs.cases], slice(None), sample.weight, sample.follow_up.key)
    return pairs.share()


def c_uno(sample: Sample) -> Statistic:
    sample.require(nonevents=False)
    follow_up, pairs = sample.follow_up, _Pairs(sample)
    follow_up.require_complete()
    inverse = Censoring.estimate(follow_up.weight, ~follow_up.event, follow_up.blocks).inverse
    case_weight = sample.weight[pairs.cases] * inverse[pairs.cases]
    for block in follow_up.blocks:
        at_event = _first_from(follow_up.key, block.rows, follow_up.key[pairs.cases])
        pairs.add(case_weight * inverse[at_event], block.rows, sample.weight, follow_up.key)
    return pairs.share()


def c_wolbers(sample: Sample) -> Statistic:
    sample.require(nonevents=False)
    follow_up, pairs = sample.follow_up, _Pairs(sample)
    case_weight, censoring = sample.ipcw_weight[pairs.cases], follow_up.censoring
    # A competing event at the time of a case counts as before it. Someone who is event-free at an age cap
    # before the horizon can no longer become a case, and so is treated as having a competing event.
    capped = (follow_up.status == EVENT_FREE) & (follow_up.key < LATE)
    competing = np.flatnonzero((follow_up.status == COMPETING) | capped)
    time = follow_up.key.copy()
    time[competing] -= CENSORED

    # Each pair's weight holds two censoring weights; `terms` puts the pair at the row that carries each.
    terms = np.zeros_like(pairs.sums)
    for block in follow_up.blocks:
        after_event = _first_from(follow_up.key, block.rows, follow_up.key[pairs.cases] + EVENT_FREE)
        of_cases, _ = pairs.add(case_weight * censoring.inverse[after_event], block.rows, sample.weight, time)
        terms[:, pairs.cases] += of_cases
        for part, values in zip(terms, of_cases, strict=True):
            np.add.at(part, after_event, values)
    of_cases, of_competing = pairs.add(case_weight, competing, sample.ipcw_weight, -time)
    terms[:, pairs.cases] += of_cases
    terms[:, competing] += of_competing
    return pairs.share(np.stack([censoring.influence(part) for part in terms]))


def _first_from(key: IntArray, rows: slice, wanted: IntArray) -> IntArray:
    """The first of the rows at or after each wanted key, or else the last."""
    found: IntArray = np.minimum(rows.start + np.searchsorted(key[rows], wanted), rows.stop - 1)
    return found


METRICS = (
    Metric(
        name="c_harrell",
        label="Harrell's C",
        compute=c_harrell,
        method="Harrell's C compares each event by the horizon with everyone followed beyond it, and treats "
        "competing events as censoring (Harrell et al. 1982).",
        range=(0, 1),
        better="higher",
        kinds=ANY_KIND,
        outcomes=("censored", "competing"),
        standard=("censored",),
    ),
    Metric(
        name="c_uno",
        label="Uno's C",
        compute=c_uno,
        method="Uno's C weights Harrell's pairs by the inverse chance that both people stay uncensored, and "
        "its standard error takes that chance as known (Uno et al. 2011).",
        range=(0, 1),
        better="higher",
        kinds=ANY_KIND,
        outcomes=("censored", "competing"),
        standard=("censored",),
        jackknife_exception="the censoring curve is held fixed",
    ),
    Metric(
        name="c_wolbers",
        label="Wolbers' C",
        compute=c_wolbers,
        method="Wolbers' C compares each event by the horizon with everyone followed beyond it or has had a "
        "competing event, with IPCW (Wolbers et al. 2014).",
        range=(0, 1),
        better="higher",
        kinds=ANY_KIND,
        outcomes=("censored", "competing"),
        standard=("competing",),
    ),
)
