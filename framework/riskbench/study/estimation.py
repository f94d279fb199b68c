"""Runs metrics on one set of people: each model and threshold, paired differences, and the bootstrap."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd
from attrs import asdict, evolve

from riskbench.metric import Metric
from riskbench.parallel import run_all
from riskbench.sample import Sample
from riskbench.stats.statistic import Statistic, Undefined, joined
from riskbench.stats.uncertainty import (
    Uncertainty,
    bootstrap_uncertainty,
    cross_validated,
    drawn_uncertainty,
    uncertainty,
)
from riskbench.study.analysis_set import AnalysisSet
from riskbench.study.comparison import Comparison
from riskbench.study.inference import RESULT_COLUMNS, UNCERTAINTY_COLUMNS, Scale
from riskbench.study.settings import Study

RESAMPLES_PER_TASK = 20
# With fewer rows, threads would only wait for the GIL.
HEAVY_ROWS = 20_000


class _Row(NamedTuple):
    """One result row, before its interval."""

    metric: Metric
    model: str
    reference: str
    threshold: float
    estimate: float
    error: Uncertainty
    note: str
    needs_bootstrap: bool
    """For a standard error, since the metric gives no influence."""

    @property
    def scale(self) -> Scale:
        return Scale.of(self.metric, bool(self.reference))


def estimates(comparison: Comparison) -> pd.DataFrame:
    """The rows of results.csv at one horizon, with the further columns that pooling needs."""
    folds = max(each.folds for each in comparison.models.values())
    rows = [
        row
        for people in comparison.analysis_sets()
        for row in _result_rows(people, comparison.metrics, comparison.study, folds)
    ]
    return pd.DataFrame(rows, columns=[*RESULT_COLUMNS, *UNCERTAINTY_COLUMNS])


def _result_rows(
    people: AnalysisSet, metrics: Sequence[Metric], study: Study, folds: int
) -> Iterator[dict[str, object]]:
    confidence, resamples, seed = study.confidence, study.bootstrap, study.seed
    found = [row for metric in metrics for row in _measure(people, metric, confidence, folds)]
    common = people.place | {"n": len(people.follow_up), "events": people.follow_up.events}
    if resamples and any(row.needs_bootstrap for row in found):
        found = list(_bootstrapped(people, found, resamples, seed))
    for row in found:
        numbers, note = row.scale.columns(row.estimate, row.error, confidence), row.note
        if math.isnan(numbers["lower"]) and not math.isnan(row.error.corrected_se):
            note = joined(note, "nothing varies in this sample, so there is no interval")
        elif math.isnan(numbers["lower"]) and row.needs_bootstrap and not resamples:
            note = joined(note, "set `bootstrap` for an interval")
        names = {"metric": row.metric.name, "model": row.model, "reference": row.reference, "note": note}
        yield {**common, **names, **asdict(row.error), **numbers, "threshold": row.threshold}


def _measure(people: AnalysisSet, metric: Metric, confidence: float, folds: int) -> Iterator[_Row]:
    refitted = _statistics(evolve(people, samples={**people.samples, **people.refitted}), metric)
    found = []
    for model, reference, threshold, statistic in _statistics(people, metric):
        error, note = _uncertainty(statistic, metric, people, confidence)
        if people.refitted:
            error = cross_validated(error, statistic, next(refitted)[-1], folds)
        lacks_se = statistic.influence is None and statistic.se is None and not note
        lacks_se &= not math.isnan(statistic.estimate)
        note = joined(statistic.note, note)
        found.append(_Row(metric, model, reference, threshold, statistic.estimate, error, note, lacks_se))
    for _, rows in groupby(found, lambda row: repr(row.threshold)):
        yield from sorted(rows, key=lambda row: bool(row.reference))


def _statistics(people: AnalysisSet, metric: Metric) -> Iterator[tuple[str, str, float, Statistic]]:
    """Each with its model, reference and threshold. Only the reference's and one other are held at a time."""
    if lacking := people.lacks(metric):
        yield "", "", math.nan, Statistic(math.nan, note=f"it needs {lacking}")
        return
    reference = people.reference
    for threshold in {"threshold": people.thresholds, "cut": people.cuts, None: [math.nan]}[metric.at]:

        def compute(sample: Sample, *models: str, threshold: float = threshold) -> Statistic:
            return _attempt(partial(_compute, metric, people, evolve(sample, threshold=threshold), models))

        if metric.subject == "cohort":
            yield "", "", threshold, compute(people.samples[reference])
        elif metric.subject == "comparison":
            for name, sample in people.compared().items():
                yield name, reference, threshold, compute(sample, name, reference)
        else:
            base = compute(people.samples[reference], reference)
            for name, sample in people.samples.items():
                own = base if name == reference else compute(sample, name)
                yield name, "", threshold, own
                if name != reference:
                    yield name, reference, threshold, _attempt(partial(_difference, metric, own, base))


def _compute(metric: Metric, people: AnalysisSet, sample: Sample, models: Sequence[str]) -> Statistic:
    follow_up = people.follow_up
    if follow_up.outcome not in metric.outcomes:
        raise Undefined(f"it does not suit a {follow_up.outcome} outcome")
    if follow_up.weighted and not metric.accepts_weights:
        raise Undefined("it is not defined with sampling weights")
    for model in models:
        if (kind := people.kinds[model]) not in metric.kinds:
            raise Undefined(f"it does not suit {model}, whose kind of prediction is {kind}")
    statistic = metric.compute(sample)
    if statistic.influence is not None and statistic.influence.shape != (len(follow_up),):
        raise ValueError("the influence needs one value for each row")
    return statistic


def _difference(metric: Metric, own: Statistic, base: Statistic) -> Statistic:
    for side in (own, base):
        if math.isnan(side.estimate):
            raise Undefined(side.note)
    difference = own / base if metric.scale == "log" else own - base
    difference = evolve(difference, note="see the notes on the models' own rows" if difference.note else "")
    if own.se is None and base.se is None:
        return difference
    return evolve(difference, se=math.nan, note=joined(difference.note, "its formula gives no paired error"))


def _attempt(work: Callable[[], Statistic]) -> Statistic:
    """The statistic, or an empty one with the reason: one metric's fault must not stop the others."""
    try:
        with np.errstate(all="ignore"):
            statistic = work()
        if math.isfinite(statistic.estimate):
            return evolve(statistic, estimate=float(statistic.estimate))
        reason = "it has no finite value here"
    except Undefined as undefined:
        reason = str(undefined)
    except ZeroDivisionError:
        reason = "it would divide by zero here"
    except MemoryError:
        raise
    except Exception as error:
        reason = f"the metric failed: {error!r}"
    return Statistic(math.nan, note=reason)


def _uncertainty(
    statistic: Statistic, metric: Metric, people: AnalysisSet, confidence: float
) -> tuple[Uncertainty, str]:
    """The standard error on the metric's scale; or why there is none."""
    if math.isnan(statistic.estimate):
        return Uncertainty(), ""
    if metric.scale == "log" and statistic.estimate <= 0:
        return Uncertainty(), "it has no logarithm, so no interval"
    if statistic.se is not None:
        return Uncertainty(statistic.se, statistic.se), ""
    if people.units < 2:
        return Uncertainty(), "one person or one cluster gives no interval"
    with np.errstate(all="ignore"):
        if statistic.influence is None:
            drawn = statistic.distance
            return drawn_uncertainty(drawn, people.clusters, confidence) if drawn else Uncertainty(), ""
        error = uncertainty(statistic, people.clusters, log=metric.scale == "log")
    if not math.isfinite(error.se):
        return Uncertainty(), "its influence is not finite, so it has no interval"
    return error, ""


def _bootstrapped(people: AnalysisSet, found: list[_Row], resamples: int, seed: int) -> Iterator[_Row]:
    """The same rows, with a cluster bootstrap's standard error for those that have none."""
    metrics = {row.metric.name: row.metric for row in found if row.needs_bootstrap}
    numbers = range(resamples)
    tasks = [numbers[start : start + RESAMPLES_PER_TASK] for start in numbers[::RESAMPLES_PER_TASK]]
    work = partial(_resample, people, tuple(metrics.values()), seed)
    batches = run_all(work, tasks, label="Bootstrap", heavy=len(people.follow_up) >= HEAVY_ROWS)
    estimates = [resample for batch in batches for resample in batch]
    for row in found:
        if not row.needs_bootstrap:
            yield row
            continue
        key = _key(row.metric, row.model, row.reference, row.threshold)
        draws = row.scale.to(np.array([resample[key] for resample in estimates]))
        draws, note = draws[np.isfinite(draws)], row.note
        if len(draws) < resamples:
            note = joined(note, f"undefined in {resamples - len(draws):,} of {resamples:,} resamples")
        if len(draws) <= max(1, resamples / 2):
            yield row._replace(note=joined(note, "too few resamples"))
            continue
        se = float(draws.std(ddof=1))
        error = (
            evolve(row.error, se=se) if row.error.by_drawing else bootstrap_uncertainty(se, people.clusters)
        )
        yield row._replace(error=error, note=note)


def _key(metric: Metric, model: str, reference: str, threshold: float) -> tuple[str, ...]:
    return metric.name, model, reference, repr(threshold)


def _resample(
    people: AnalysisSet, metrics: Sequence[Metric], seed: int, numbers: range
) -> list[dict[tuple[str, ...], float]]:
    """Every row's estimate in each of these resamples, which are seeded by their own numbers."""
    estimates, units = [], people.units
    bare = evolve(people, cluster=None, covariates=None, refitted={})
    for number in numbers:
        copies = np.bincount(
            np.random.default_rng([seed, number]).integers(units, size=units), minlength=units
        )
        copies = copies if people.cluster is None else copies[people.cluster]
        resample = bare.within(people.follow_up.subset(np.repeat(np.arange(len(copies)), copies)))
        estimates.append(
            {
                _key(metric, model, reference, threshold): statistic.estimate
                for metric in metrics
                for model, reference, threshold, statistic in _statistics(resample, metric)
            }
        )
    return estimates
