"""Computes the tables that `riskbench.study.tables.curve_columns` describes."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain, pairwise, product
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from riskbench.censoring.follow_up import TICKS, FollowUp
from riskbench.columns import FloatArray
from riskbench.metrics.reclassification import cells
from riskbench.metrics.thresholds import at_or_above
from riskbench.sample import Sample
from riskbench.stats.statistic import Undefined
from riskbench.study.analysis_set import AnalysisSet
from riskbench.study.comparison import Comparison
from riskbench.study.settings import RiskGroups
from riskbench.study.tables.calibration import grouped_calibration, risk_cuts, smooth_calibration
from riskbench.study.tables.coarsening import Coarsening
from riskbench.study.tables.curve_columns import COLUMNS, WITHHELD, WITHHELD_COLUMNS

Table: TypeAlias = Mapping[str, Any]
# The table that it goes in, the labels of its rows, and how to compute them.
Curve: TypeAlias = tuple[str, Table, Callable[[], Table]]

HISTOGRAM_BINS = 50
DECISION_STEPS = 40
TIME_STEPS = 100


def curve_tables(comparison: Comparison) -> dict[str, pd.DataFrame]:
    """Every curve of everyone, and the cheaper curves of each subgroup."""
    study = comparison.study
    groups, confidence, limits = study.calibration_groups, study.confidence, comparison.limits
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in COLUMNS}
    edges: dict[str, FloatArray] = {}
    of_everyone = Coarsening.of_nobody(limits)
    for people in comparison.analysis_sets():
        edges, coarse = edges or _histogram_edges(people), of_everyone.extended(people)
        of_everyone = of_everyone if people.label else coarse
        # The curves with the fewest cuts of risk have the first choice of them.
        curves = chain(
            _of_any_set(people, coarse, edges, groups, confidence),
            () if people.label else _of_everyone(people, coarse, edges, confidence),
            _roc_curves(people, coarse),
        )
        for name, labels, compute in curves:
            with suppress(Undefined), np.errstate(all="ignore"):
                parts[name].append(pd.DataFrame({**people.place, **labels, **compute()}))
    tables = {
        name: pd.concat(parts[name] or [pd.DataFrame(columns=columns)], ignore_index=True)[columns]
        for name, columns in COLUMNS.items()
    }
    counts = [(*key, count) for key, count in of_everyone.counts.items()]
    return tables | ({WITHHELD: pd.DataFrame(counts, columns=WITHHELD_COLUMNS)} if limits.fewest else {})


def _of_any_set(
    people: AnalysisSet,
    coarse: Coarsening,
    edges: Mapping[str, FloatArray],
    groups: RiskGroups,
    confidence: float,
) -> Iterator[Curve]:
    risks = people.risk_models

    def calibration(name: str) -> Table:
        sample = people.samples[name]
        cuts = coarse.cuts("calibration", name, risk_cuts(sample, groups))
        return grouped_calibration(sample, people.cluster, cuts, confidence)

    for name in risks:
        yield "calibration", {"model": name}, partial(calibration, name)
    for name in people.samples:
        yield "risk_distribution", {"model": name}, partial(_histogram, people, name, edges[name], coarse)
    for name, sample in people.compared().items():
        if people.cuts and name in risks and people.reference in risks:
            labels = {"model": name, "reference": people.reference}
            yield "reclassification", labels, partial(_reclassification, sample)
    if people.follow_up.outcome != "binary":
        yield "cumulative_incidence", {}, partial(_incidence, people.follow_up, coarse)


def _roc_curves(people: AnalysisSet, coarse: Coarsening) -> Iterator[Curve]:
    for name, sample in people.samples.items():
        thresholds = people.thresholds if name in people.risk_models else ()
        yield "roc", {"model": name}, partial(coarse.roc, name, sample, thresholds)


def _of_everyone(
    people: AnalysisSet, coarse: Coarsening, edges: Mapping[str, FloatArray], confidence: float
) -> Iterator[Curve]:
    if not (risks := people.risk_models):
        return
    steps = _decision_thresholds(edges[risks[0]][-1], people.thresholds)

    def smooth(name: str) -> Table:
        coarse.require_events("smooth_calibration", name)
        curve = smooth_calibration(people.samples[name], people.cluster, confidence)
        return dict(pd.DataFrame(curve)[coarse.within_range(name, np.asarray(curve["risk"]))])

    def decision(name: str) -> Table:
        return _decision(people.samples[name], coarse.cuts("decision", name, steps, people.thresholds))

    for name in risks:
        yield "smooth_calibration", {"model": name}, partial(smooth, name)
        yield "decision", {"model": name, "strategy": "model"}, partial(decision, name)
    defaults = {"treat all": (people.follow_up.risk - steps) / (1 - steps), "treat none": 0.0}
    for strategy, benefit in defaults.items():
        yield (
            "decision",
            {"model": "", "strategy": strategy},
            partial(dict, threshold=steps, net_benefit=benefit),
        )


def _histogram_edges(people: AnalysisSet) -> dict[str, FloatArray]:
    """Bins of a round width that hold nearly everyone, the same for all models of risk."""
    tops = {name: np.quantile(sample.risk, 0.995) for name, sample in people.samples.items()}
    risks, edges = people.risk_models, {}
    for name, sample in people.samples.items():
        low, high = (
            (0, max(tops[other] for other in risks)) if name in risks else (sample.risk.min(), tops[name])
        )
        rough = (high - low or abs(high) or 1) / HISTOGRAM_BINS
        widths = 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 2.5, 5, 10])
        width = widths[np.argmax(widths >= rough * (1 - 1e-9))]
        first = np.floor(low / width)
        edges[name] = np.arange(first, max(np.ceil(high / width), first + 1) + 1) * width
    return edges


def _histogram(people: AnalysisSet, model: str, edges: FloatArray, coarse: Coarsening) -> Table:
    sample, size = people.samples[model], len(edges) - 1
    bins = np.clip((sample.risk - edges[0]) / (edges[1] - edges[0]) + 1e-9, 0, size - 1).astype(np.intp)
    known = sample.follow_up.ipcw_weight * sample.follow_up.complete
    weights = {
        "share": sample.weight,
        "share_events": known * sample.event,
        "share_nonevents": known * ~sample.event,
    }
    shares = {name: np.bincount(bins, weight, size) / weight.sum() for name, weight in weights.items()}
    inner, by_outcome = coarse.bins(model, edges[1:-1], None if people.label else shares["share_events"])
    starts = np.flatnonzero(np.append(True, inner))
    columns = {"n": np.bincount(bins, minlength=size), **shares}
    return {
        "risk_from": edges[starts],
        "risk_to": edges[np.append(starts[1:], size)],
        **{name: np.add.reduceat(values, starts) for name, values in columns.items()},
        **({} if by_outcome else {"share_events": np.nan, "share_nonevents": np.nan}),
    }


def _decision_thresholds(top_risk: float, thresholds: tuple[float, ...]) -> FloatArray:
    top = min(max(top_risk, 1.25 * max(thresholds, default=0)), 0.99)
    return np.union1d([float(f"{step:.12g}") for step in np.linspace(0, top, DECISION_STEPS + 1)], thresholds)


def _decision(sample: Sample, thresholds: FloatArray) -> Table:
    """Each threshold's positives are found among the last one's, who soon are few."""
    benefit, positives = np.zeros(len(thresholds)), sample
    for step, threshold in enumerate(thresholds):
        rows = np.flatnonzero(at_or_above(positives.risk, threshold))
        if not len(rows):
            break
        if len(rows) < len(positives.risk):
            positives = positives.within(positives.follow_up.subset(rows))
        share = positives.follow_up.total / sample.follow_up.total
        benefit[step] = share * (positives.follow_up.risk - threshold) / (1 - threshold)
    return {"threshold": thresholds, "net_benefit": benefit}


def _reclassification(sample: Sample) -> Table:
    sample.follow_up.require_complete()
    cuts = [f"{100 * cut:.6g}%" for cut in sample.cuts]
    labels = [f"< {cuts[0]}", *(f"{low} to < {high}" for low, high in pairwise(cuts)), f"≥ {cuts[-1]}"]
    grid = list(product(range(len(labels)), range(len(labels))))
    filled = {}
    for cell, rows in cells(sample).items():
        part = sample.follow_up.subset(rows)
        filled[cell] = (len(part), part.events, part.total, part.total * part.risk)
    n, events, people, cases = np.array([filled.get(cell, (0, 0, 0, 0)) for cell in grid]).T
    before, after = np.array(grid).T
    return {
        "reference_category": before,
        "model_category": after,
        "reference_label": np.take(labels, before),
        "model_label": np.take(labels, after),
        "n": n.astype(np.int64),
        "events": events.astype(np.int64),
        "people": people,
        "estimated_events": cases,
        "estimated_nonevents": people - cases,
        "observed": cases / people,
    }


def _incidence(follow_up: FollowUp, coarse: Coarsening) -> Table:
    """Up to the horizon, or as far as anyone is followed."""
    assert follow_up.horizon is not None
    shares = np.linspace(0, 1, TIME_STEPS + 1)
    keys = 4 * np.rint(shares * TICKS).astype(np.int64)
    gone = [np.searchsorted(follow_up.key[block.rows], keys) for block in follow_up.blocks]
    at_risk = len(follow_up) - np.sum(gone, axis=0)
    cases = np.flatnonzero(follow_up.event)
    step = np.searchsorted(keys, follow_up.key[cases])
    table = {
        "time": shares * follow_up.horizon,
        "incidence": np.cumsum(np.bincount(step, follow_up.ipcw_weight[cases], len(keys))) / follow_up.total,
        "at_risk": at_risk,
    }
    followed = np.flatnonzero(follow_up.complete | (at_risk > 0))
    rows = followed[coarse.times(np.cumsum(np.bincount(step, minlength=len(keys)))[followed])]
    return {name: values[rows] for name, values in table.items()}
