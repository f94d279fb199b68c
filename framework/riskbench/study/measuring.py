"""Runs metrics on one set of people: each model and threshold, paired differences, and the bootstrap."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from attrs import evolve

from riskbench.columns import FloatArray
from riskbench.metric import Metric, Statistic, Undefined, joined
from riskbench.metrics.sample import Sample
from riskbench.parallel import run_all
from riskbench.study.inference import ROUNDING, Scale, jackknife_error, normal_quantile
from riskbench.study.people import People

RESAMPLES_PER_TASK = 20
# With fewer rows, threads would only queue for the interpreter.
HEAVY_ROWS = 20_000


class Found(NamedTuple):
    """One result row, before its interval. `se` is None while it awaits a bootstrap."""

    metric: Metric
    model: str
    reference: str
    threshold: float
    estimate: float
    se: float | None
    note: str

    @property
    def scale(self) -> Scale:
        return Scale.of(self.metric, bool(self.reference))


def result_rows(
    people: People, metrics: Sequence[Metric], confidence: float, resamples: int, seed: int
) -> Iterator[dict[str, object]]:
    found = [row for metric in metrics for row in _measure(people, metric)]
    common = people.place | {"n": len(people.follow_up), "events": people.follow_up.events}
    z = normal_quantile(confidence)
    if resamples and any(row.se is None for row in found):
        found = list(_bootstrapped(people, found, resamples, seed))
    for row in found:
        note = row.note
        if row.se is None:
            note = joined(note, "set `bootstrap` for an interval")
        elif row.se < ROUNDING and not row.reference:
            note = joined(note, "nothing varies in this sample, so the interval has no width")
        names = {"metric": row.metric.name, "model": row.model, "reference": row.reference, "note": note}
        numbers = row.scale.columns(row.estimate, math.nan if row.se is None else row.se, z)
        yield {**common, **names, **numbers, "threshold": row.threshold}


def _measure(people: People, metric: Metric) -> Iterator[Found]:
    """A metric's rows. No more than the reference's influence and one other model's is held at a time."""

    def found(model: str, reference: str, threshold: float, statistic: Statistic) -> Found:
        se, note = _error(statistic, metric, people)
        return Found(
            metric, model, reference, threshold, statistic.estimate, se, joined(statistic.note, note)
        )

    if lacking := people.lacks(metric):
        yield found("", "", math.nan, Statistic(math.nan, note=f"it needs {lacking}"))
        return
    reference = people.reference
    for threshold in {"threshold": people.thresholds, "cut": people.cuts, None: [math.nan]}[metric.at]:

        def compute(sample: Sample, *models: str, threshold: float = threshold) -> Statistic:
            return _attempt(partial(_compute, metric, people, evolve(sample, threshold=threshold), models))

        if metric.subject == "cohort":
            yield found("", "", threshold, compute(people.samples[reference]))
        elif metric.subject == "comparison":
            for name, sample in people.compared().items():
                yield found(name, reference, threshold, compute(sample, name, reference))
        else:
            base, differences = compute(people.samples[reference], reference), []
            for name, sample in people.samples.items():
                own = base if name == reference else compute(sample, name)
                yield found(name, "", threshold, own)
                if name != reference:
                    difference = _attempt(partial(_difference, metric, own, base))
                    differences.append(found(name, reference, threshold, difference))
            yield from differences


def _compute(metric: Metric, people: People, sample: Sample, models: Sequence[str]) -> Statistic:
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
    difference = evolve(difference, note="see the notes on the models' own rows" * bool(difference.note))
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


def _error(statistic: Statistic, metric: Metric, people: People) -> tuple[float | None, str]:
    """The standard error on the metric's scale, or why there is none."""
    if math.isnan(statistic.estimate):
        return math.nan, ""
    if metric.scale == "log" and statistic.estimate <= 0:
        return math.nan, "it has no logarithm, so no interval"
    if statistic.se is not None:
        return statistic.se, ""
    if people.units < 2:
        return math.nan, "one person or one cluster gives no interval"
    if statistic.influence is None:
        return None, ""
    se = jackknife_error(statistic, people.cluster)
    if not math.isfinite(se):
        return math.nan, "its influence is not finite, so it has no interval"
    return se / statistic.estimate if metric.scale == "log" else se, ""


def _bootstrapped(people: People, found: list[Found], resamples: int, seed: int) -> Iterator[Found]:
    """The same rows, with the spread over resampled clusters as the error of those that have none."""
    metrics = {row.metric.name: row.metric for row in found if row.se is None}
    numbers = range(resamples)
    tasks = [numbers[start : start + RESAMPLES_PER_TASK] for start in numbers[::RESAMPLES_PER_TASK]]
    work = partial(_resample, people, tuple(metrics.values()), seed)
    batches = run_all(work, tasks, label="Bootstrap", heavy=len(people.follow_up) >= HEAVY_ROWS)
    columns = iter(np.concatenate(batches).T)
    for row in found:
        draws = row.scale.to(next(columns)) if row.metric.name in metrics else None
        if draws is None or row.se is not None:
            yield row
            continue
        draws = draws[np.isfinite(draws)]
        lost = f"undefined in {resamples - len(draws):,} of {resamples:,} resamples" * (
            len(draws) < resamples
        )
        se = float(draws.std(ddof=1)) if len(draws) > max(1, resamples / 2) else math.nan
        yield row._replace(se=se, note=joined(row.note, lost, "too few resamples" * math.isnan(se)))


def _resample(people: People, metrics: Sequence[Metric], seed: int, numbers: range) -> FloatArray:
    """Every row's estimate in each of these resamples, which are seeded by their own numbers."""
    estimates, units = [], people.units
    for number in numbers:
        copies = np.bincount(
            np.random.default_rng([seed, number]).integers(units, size=units), minlength=units
        )
        copies = copies if people.cluster is None else copies[people.cluster]
        resample = evolve(people, cluster=None).subset(np.repeat(np.arange(len(copies)), copies))
        estimates.append([row.estimate for metric in metrics for row in _measure(resample, metric)])
    return np.array(estimates)
