"""How a model moves people up and down from where the reference model puts them."""

from functools import partial

import numpy as np

from riskbench.columns import FloatArray, IntArray
from riskbench.metric import ANY_OUTCOME, Metric
from riskbench.metrics.thresholds import NOISE, cases_among, category
from riskbench.sample import Sample
from riskbench.stats.arithmetic import rows_by_code
from riskbench.stats.statistic import Statistic


def cells(sample: Sample) -> dict[tuple[int, int], IntArray]:
    """The rows in each pair of categories, the reference's and the model's, that has any."""
    size = len(sample.cuts) + 1
    codes = category(sample.reference, sample.cuts).astype(np.intp) * size + category(
        sample.risk, sample.cuts
    )
    return {divmod(code, size): rows for code, rows in rows_by_code(codes)}


def nri(sample: Sample) -> Statistic:
    return _events_less_nonevents(sample, _moves(sample))


def nri_events(sample: Sample) -> Statistic:
    sample.require(nonevents=False)
    return sample.mean(_moves(sample), among=sample.event)


def nri_nonevents(sample: Sample) -> Statistic:
    sample.require(events=False)
    return -sample.mean(_moves(sample), among=~sample.event)


def nri_continuous(sample: Sample) -> Statistic:
    change = sample.risk - sample.reference
    moves = np.sign(change).astype(np.int8) * (np.abs(change) > NOISE * sample.risk)
    return _events_less_nonevents(sample, moves)


def idi(sample: Sample) -> Statistic:
    return _events_less_nonevents(sample, sample.risk - sample.reference)


def reclassified_correctly(sample: Sample) -> Statistic:
    return _reclassified(sample, direction=1)


def reclassified_incorrectly(sample: Sample) -> Statistic:
    return _reclassified(sample, direction=-1)


def _reclassified(sample: Sample, direction: int) -> Statistic:
    """The share of everyone who are cases that move in this direction, or non-cases that move against it."""
    table = cells(sample).items()
    along, against = (
        cases_among(
            sample.follow_up, [rows for (before, after), rows in table if (after - before) * sign > 0]
        )
        for sign in (direction, -direction)
    )
    return along + sample.baseline_mean(_moves(sample) == -direction) - against


def _moves(sample: Sample) -> IntArray:
    moves: IntArray = np.sign(category(sample.risk, sample.cuts) - category(sample.reference, sample.cuts))
    return moves


def _events_less_nonevents(sample: Sample, change: FloatArray | IntArray) -> Statistic:
    sample.require()
    return sample.mean(change, among=sample.event) - sample.mean(change, among=~sample.event)


_comparison = partial(Metric, subject="comparison", better="higher", standard=ANY_OUTCOME)
_net_share = partial(_comparison, range=(-1, 1), ideal=0, needs=("cuts",))

METRICS = (
    _net_share(
        name="nri",
        label="NRI",
        compute=nri,
        method="The net reclassification improvement is the sum of its parts for events and non-events, "
        "with IPCW (Pencina et al. 2008).",
        range=(-2, 2),
    ),
    _net_share(
        name="nri_events",
        label="NRI, events",
        compute=nri_events,
        method="The NRI for events is the share of them that move up a category less the share that "
        "move down.",
    ),
    _net_share(
        name="nri_nonevents",
        label="NRI, non-events",
        compute=nri_nonevents,
        method="The NRI for non-events is the share of them that move down a category less the share that "
        "move up.",
    ),
    _comparison(
        name="nri_continuous",
        label="Continuous NRI",
        compute=nri_continuous,
        method="The continuous NRI counts any rise or fall in risk as a move (Pencina et al. 2011).",
        range=(-2, 2),
        ideal=0,
    ),
    _comparison(
        name="idi",
        label="IDI",
        compute=idi,
        method="The integrated discrimination improvement is the mean rise in risk among events less that "
        "among non-events, with IPCW (Pencina et al. 2008).",
        range=(-2, 2),
        ideal=0,
    ),
    _comparison(
        name="reclassified_correctly",
        label="Correctly reclassified",
        unit="percent",
        compute=reclassified_correctly,
        method="The correctly reclassified are events that move up a category and non-events that move down, "
        "estimated within each cell, as a share of everyone (Tice et al. 2015).",
        range=(0, 1),
        needs=("cuts",),
    ),
    _comparison(
        name="reclassified_incorrectly",
        label="Incorrectly reclassified",
        unit="percent",
        compute=reclassified_incorrectly,
        method="The incorrectly reclassified are events that move down a category and non-events that move "
        "up, estimated within each cell, as a share of everyone (Tice et al. 2015).",
        range=(0, 1),
        better="lower",
        needs=("cuts",),
    ),
)
