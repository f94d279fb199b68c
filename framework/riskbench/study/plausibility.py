"""Stops a study whose expected and observed risks are too far apart to be of the same thing."""

import math
from collections.abc import Iterator

from riskbench.errors import Problems
from riskbench.metrics.observed import eo_ratio, observed
from riskbench.sample import Sample
from riskbench.stats.arithmetic import dot
from riskbench.stats.uncertainty import uncertainty
from riskbench.study.analysis_set import AnalysisSet
from riskbench.study.comparison import Comparison
from riskbench.study.inference import Scale
from riskbench.study.notes import Note
from riskbench.study.settings import ModelEntry

FURTHEST = 10
CONFIDENCE = 0.95


def require_plausible(comparison: Comparison) -> list[Note]:
    """A study that only ranks people is valid at any level of risk, so it gets headlines instead."""
    people, entries, problems, headlines = comparison.everyone, comparison.study.models, Problems(), []
    for name in people.risk_models:
        entry, sample = entries[name], people.samples[name]
        expected, seen = dot(sample.weight, sample.risk) / people.follow_up.total, people.follow_up.risk
        if entry.miscalibrated or seen / FURTHEST <= expected <= seen * FURTHEST:
            continue
        lower, upper = _interval(sample, people, expected)
        if not (lower > FURTHEST or upper < 1 / FURTHEST):
            continue
        if all("score" in metric.kinds for metric in comparison.metrics):
            gap = f"The risks of {name} are over {FURTHEST} times too {'high' if expected > seen else 'low'}"
            headlines.append(Note(f"{gap} for these data, so only their ranking can be judged."))
            continue
        ratio = f"E/O {expected / seen:.3g}" if seen else "there are no events"
        causes = "; ".join(_causes(entry, people, expected, seen))
        problems.add(
            entry.place,
            f"{name} expects a risk of {100 * expected:.3g}%, and {100 * seen:.3g}% is observed "
            f"({ratio}). {causes[0].upper()}{causes[1:]}. If the model really is this far off, "
            "add `miscalibrated: true` to its entry",
        )
    problems.raise_any()
    return headlines


def _interval(sample: Sample, people: AnalysisSet, expected: float) -> tuple[float, float]:
    """The confidence interval of E/O; or, where it has none, the one implied by that of observed risk."""
    if expected and people.follow_up.events:
        ratio = eo_ratio(sample)
        error = uncertainty(ratio, people.clusters, log=True)
        row = Scale(log=True, range=(0, math.inf)).columns(ratio.estimate, error, CONFIDENCE)
        if not math.isnan(row["lower"]):
            return row["lower"], row["upper"]
    risk = observed(sample)
    row = Scale().columns(risk.estimate, uncertainty(risk, None), CONFIDENCE)
    return expected / row["upper"], expected / row["lower"] if row["lower"] else math.inf


def _causes(entry: ModelEntry, people: AnalysisSet, expected: float, seen: float) -> Iterator[str]:
    """The likely causes, most likely first, each with its remedy."""
    if expected > seen and entry.column:
        survival = "if the column holds survival, give 1 minus it by an `expression` under `inputs`"
        percent = "if the column holds percentages, add `unit: percent` to its entry"
        yield from (survival, percent) if expected > 0.8 else (percent, survival)
    if expected < seen:
        if entry.unit == "percent":
            yield "if the column holds fractions, remove `unit: percent`"
        yield (
            "if these are case-control data, name their sampling weights under `weight`, "
            "or ask only for `metrics: [auc]`"
        )
    timed = people.follow_up.outcome != "binary"
    yield f"check the codes under `outcome`{', `time_unit`' if timed else ''} and the horizon of the risks"
