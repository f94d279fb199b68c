"""Computes the tables that `riskbench.study.curves` describes."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import pairwise, product
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from riskbench.columns import FloatArray
from riskbench.metric import Undefined
from riskbench.metrics.follow_up import TICKS, FollowUp
from riskbench.metrics.reclassification import cells
from riskbench.metrics.roc import roc_curve
from riskbench.metrics.sample import Sample
from riskbench.metrics.thresholds import at_or_above
from riskbench.study.calibration_curves import grouped_calibration, smooth_calibration
from riskbench.study.curves import COLUMNS, RiskGroups
from riskbench.study.inference import normal_quantile
from riskbench.study.people import People

Table: TypeAlias = Mapping[str, Any]

HISTOGRAM_BINS = 50
DECISION_STEPS = 40
TIME_STEPS = 100


def curve_tables(sets: Iterable[People], groups: RiskGroups, confidence: float) -> dict[str, pd.DataFrame]:
    """Every curve of the first set of people, who are everyone, and the cheaper curves of the others."""
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in COLUMNS}

    def add(name: str, labels: Table, curve: Callable[..., Table], *arguments: object) -> None:
        with suppress(Undefined), np.errstate(all="ignore"):
            parts[name].append(pd.DataFrame({**labels, **curve(*arguments)}))

    z, edges = normal_quantile(confidence), dict[str, FloatArray]()
    for people in sets:
        place, risks = people.place, [name for name, kind in people.kinds.items() if kind != "score"]
        edges = edges or _histogram_edges(people, risks)
        for name, sample in people.samples.items():
            labels = place | {"model": name}
            add("risk_distribution", labels, _histogram, sample, edges[name])
            add("roc", labels, roc_curve, sample, people.thresholds if name in risks else ())
            if name in risks:
                add("calibration", labels, grouped_calibration, sample, people.cluster, groups, z)
        if people.cuts and people.reference in risks:
            for name, sample in people.compared().items():
                if name in risks:
                    labels = place | {"model": name, "reference": people.reference}
                    add("reclassification", labels, _reclassification, sample)
        if people.follow_up.outcome != "binary":
            add("cumulative_incidence", place, _incidence, people.follow_up)
        if risks and not people.label:
            steps = _decision_thresholds(edges[risks[0]][-1], people.thresholds)
            for name in risks:
                labels = place | {"model": name}
                add("smooth_calibration", labels, smooth_calibration, people.samples[name], people.cluster, z)
                add("decision", labels | {"strategy": "model"}, _decision, people.samples[name], steps)
            for strategy, benefit in (
                ("treat all", (people.follow_up.risk - steps) / (1 - steps)),
                ("treat none", 0.0),
            ):
                labels = place | {"model": "", "strategy": strategy}
                add("decision", labels, dict, {"threshold": steps, "net_benefit": benefit})
    return {
        name: pd.concat(parts[name], ignore_index=True)[columns]
        if parts[name]
        else pd.DataFrame(columns=columns)
        for name, columns in COLUMNS.items()
    }


def _histogram_edges(people: People, risks: list[str]) -> dict[str, FloatArray]:
    """Bins of a round width that hold nearly everyone, the same for all models of risk."""
    tops = {name: np.quantile(sample.risk, 0.995) for name, sample in people.samples.items()}
    edges = {}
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


def _histogram(sample: Sample, edges: FloatArray) -> Table:
    size, follow_up = len(edges) - 1, sample.follow_up
    bins = np.clip((sample.risk - edges[0]) / (edges[1] - edges[0]) + 1e-9, 0, size - 1).astype(np.intp)
    known = follow_up.known_weight * follow_up.complete
    weights = {
        "share": sample.weight,
        "share_events": known * sample.event,
        "share_nonevents": known * ~sample.event,
    }
    shares = {name: np.bincount(bins, weight, size) / weight.sum() for name, weight in weights.items()}
    return {"risk_from": edges[:-1], "risk_to": edges[1:], "n": np.bincount(bins, minlength=size), **shares}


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


def _incidence(follow_up: FollowUp) -> Table:
    """Up to the horizon, or as far as anyone is followed."""
    assert follow_up.horizon is not None
    shares = np.linspace(0, 1, TIME_STEPS + 1)
    keys = 4 * np.rint(shares * TICKS).astype(np.int64)
    gone = [np.searchsorted(follow_up.key[block.rows], keys) for block in follow_up.blocks]
    at_risk = len(follow_up) - np.sum(gone, axis=0)
    cases = np.flatnonzero(follow_up.event)
    steps = np.bincount(np.searchsorted(keys, follow_up.key[cases]), follow_up.known_weight[cases], len(keys))
    table = {
        "time": shares * follow_up.horizon,
        "incidence": np.cumsum(steps) / follow_up.total,
        "at_risk": at_risk,
    }
    return {name: values[follow_up.complete | (at_risk > 0)] for name, values in table.items()}
