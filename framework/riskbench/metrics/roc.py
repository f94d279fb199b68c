"""The ROC curve whose area is the AUC."""

import numpy as np

from riskbench.columns import FloatArray, IntArray
from riskbench.metric import Undefined
from riskbench.metrics.arithmetic import dot, rows_by_code
from riskbench.metrics.ranking import rank
from riskbench.metrics.sample import Sample
from riskbench.metrics.thresholds import at_or_above

POINTS = 300


def roc_curve(sample: Sample, thresholds: tuple[float, ...]) -> dict[str, FloatArray]:
    sample.require()
    ranking, weight = sample.shared(rank), sample.known_weight
    cases, controls = ranking.tally(sample, weight)
    marked = []
    if ranking.stratum[0] != ranking.stratum[-1]:
        x, y = _within_strata(cases, controls, ranking.stratum)
    else:
        x, y = _steps(controls), _steps(cases)
        along = x + y
        kept = np.unique(np.searchsorted(along, along if len(x) <= POINTS else np.linspace(0, 2, POINTS)))
        x, y = x[kept], y[kept]
        classes = (weight * ~sample.event, weight * sample.event)
        for threshold in thresholds:
            positive = at_or_above(sample.risk, threshold)
            marked.append([threshold, *(min(dot(side, positive) / side.sum(), 1) for side in classes)])
    points = np.vstack([np.column_stack([np.full(len(x), np.nan), x, y]), *marked])
    at, x, y = points[np.argsort(points[:, 1] + points[:, 2], kind="stable")].T
    return {"threshold": at, "false_positive_rate": x, "sensitivity": y}


def _steps(per_slot: FloatArray) -> FloatArray:
    """The share above each boundary between slots, from the top down."""
    above = np.append(0, np.cumsum(per_slot[::-1]))
    shares: FloatArray = above / above[-1]
    return shares


def _within_strata(
    cases: FloatArray, controls: FloatArray, stratum: IntArray
) -> tuple[FloatArray, FloatArray]:
    """The strata's sensitivities at each false positive rate, averaged by their numbers of pairs."""
    x, y, all_pairs = np.linspace(0, 1, POINTS), np.zeros(POINTS), 0.0
    for _, slots in rows_by_code(stratum):
        if pairs := cases[slots].sum() * controls[slots].sum():
            y += pairs * np.interp(x, _steps(controls[slots]), _steps(cases[slots]))
            all_pairs += pairs
    if not all_pairs:
        raise Undefined("no stratum has both a case and a control")
    return np.append(0, x), np.append(0, y / all_pairs)
