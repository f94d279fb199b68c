"""The ROC curve whose area is the AUC."""

import numpy as np

from riskbench.columns import FloatArray, IntArray
from riskbench.metrics.ranking import rank
from riskbench.metrics.steps import Steps, lowered, spaced
from riskbench.metrics.thresholds import at_or_above
from riskbench.sample import Sample
from riskbench.stats.arithmetic import dot, rows_by_code
from riskbench.stats.statistic import Undefined

POINTS = 300
COARSE_POINTS = 100


def roc_curve(sample: Sample, thresholds: tuple[float, ...]) -> dict[str, FloatArray]:
    sample.require()
    ranking, weight = sample.shared(rank), sample.ipcw_weight
    cases, controls = ranking.tally(sample, weight)
    marked = []
    if ranking.stratum[0] != ranking.stratum[-1]:
        grid = np.linspace(0, 1, POINTS)
        x, y = np.append(0, grid), np.append(0, _within_strata(cases, controls, ranking.stratum, grid))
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


def _within_strata(cases: FloatArray, controls: FloatArray, stratum: IntArray, x: FloatArray) -> FloatArray:
    """The strata's sensitivities at each false positive rate, averaged by their numbers of pairs."""
    y, all_pairs = np.zeros(len(x)), 0.0
    for _, slots in rows_by_code(stratum):
        if pairs := cases[slots].sum() * controls[slots].sum():
            y += pairs * np.interp(x, _steps(controls[slots]), _steps(cases[slots]))
            all_pairs += pairs
    if not all_pairs:
        raise Undefined("no stratum has both a case and a control")
    return y / all_pairs


def coarse_roc_curve(sample: Sample, thresholds: tuple[float, ...], steps: Steps) -> dict[str, FloatArray]:
    """Points of the same curve, with several events between any two. Too few events leave no points."""
    sample.require()
    if sample.strata is None and sample.ranked_by is None:
        at, x, y = _at_cuts(sample, thresholds, steps)
    else:
        x, y = _at_even_rates(sample, steps)
        at = np.full(len(x), np.nan)
    # The two ends alone would draw the curve of a useless model.
    rows = slice(None if steps.has_curves and np.any((x > 0) & (x + y < 2 - 1e-9)) else 0)
    return {
        "threshold": np.r_[np.nan, at, np.nan][rows],
        "false_positive_rate": np.r_[0.0, x, 1.0][rows],
        "sensitivity": np.r_[0.0, y, 1.0][rows],
    }


def _at_cuts(
    sample: Sample, thresholds: tuple[float, ...], steps: Steps
) -> tuple[FloatArray, FloatArray, FloatArray]:
    size = len(steps.risks)
    even = steps.risks[np.arange(1, COARSE_POINTS) * size // COARSE_POINTS]
    cuts = np.unique(np.concatenate([even, steps.cuts, thresholds]))
    bands = np.searchsorted(lowered(cuts), sample.risk, side="right")
    tally = np.bincount(2 * bands + sample.event, sample.ipcw_weight, 2 * len(cuts) + 2).astype(np.float64)
    x, y = _steps(tally[::2])[1:-1], _steps(tally[1::2])[1:-1]
    marked = np.isin(cuts, thresholds)
    kept = steps.kept(cuts, marked, shares=y[::-1])[::-1]
    at, x, y = np.where(marked, cuts, np.nan)[::-1][kept], x[kept], y[kept]
    # Several cuts may divide people in the same way.
    new = (np.diff(x + y, prepend=0) > 0) & (x + y < 2) | ~np.isnan(at)
    return at[new], x[new], y[new]


def _at_even_rates(sample: Sample, steps: Steps) -> tuple[FloatArray, FloatArray]:
    """Within strata no cut of risk makes a point, so the points are at even false positive rates."""
    ranking = sample.shared(rank)
    cases, controls = ranking.tally(sample, sample.ipcw_weight)
    events, others = ranking.tally(sample, (sample.ipcw_weight > 0).astype(np.float64))
    x = np.linspace(0, 1, min(COARSE_POINTS, int(others.sum()) // steps.fewest) + 1)[1:]
    passed = np.zeros((len(x), 2))
    for _, slots in rows_by_code(ranking.stratum):
        if cases[slots].any() and controls[slots].any():
            for column, counts in enumerate((events[slots], others[slots])):
                passed[:, column] += counts.sum() * np.interp(x, _steps(controls[slots]), _steps(counts))
    y = _within_strata(cases, controls, ranking.stratum, x)
    passed = np.insert(passed, 1, y * events.sum(), axis=1)
    kept = spaced(passed[:-1], passed.max(axis=0, initial=0), steps.fewest, flat_end=True)
    return x[:-1][kept], y[:-1][kept]
