"""Every metric for every model, subgroup and threshold at one horizon."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from attrs import Factory, evolve, frozen

from riskbench import registry
from riskbench.columns import Categories, FloatArray, Rows
from riskbench.dataset import Outcome
from riskbench.errors import InputError
from riskbench.metric import Metric
from riskbench.metrics.follow_up import FollowUp
from riskbench.metrics.sample import Sample
from riskbench.metrics.strata import BAND_YEARS, Strata
from riskbench.spec.schema import Kind
from riskbench.study.curve_tables import curve_tables
from riskbench.study.curves import RiskGroups
from riskbench.study.inference import RESULT_COLUMNS
from riskbench.study.measuring import result_rows
from riskbench.study.people import People, renumbered

FEW_CLUSTERS = 20


@frozen(eq=False)
class Scored:
    """One model's finite predictions at one horizon."""

    values: FloatArray
    kind: Kind
    strata: Categories | None = None
    """People are ranked only against others of their stratum."""
    to_potential_end: FloatArray | None = None
    """Net risk to the horizon or to the person's potential end of follow-up, whichever comes first."""
    ranked_by: FloatArray | None = None
    """The score behind a probability, where that is what orders people."""

    def __getitem__(self, rows: Rows) -> "Scored":
        arrays = {name: getattr(self, name) for name in ("values", "strata", "to_potential_end", "ranked_by")}
        return evolve(self, **{name: values[rows] for name, values in arrays.items() if values is not None})


@frozen
class Plan:
    metrics: tuple[str | Metric, ...] | None = None
    """Default: the standard set, which `standard` also stands for."""
    reference: str | None = None
    """Default: the first model."""
    cuts: tuple[float, ...] = ()
    thresholds: tuple[float, ...] | None = None
    """Default: the cuts."""
    groups: RiskGroups = Factory(RiskGroups)
    confidence: float = 0.95
    bootstrap: int = 0
    seed: int = 1


@frozen(eq=False)
class Analysis:
    table: pd.DataFrame
    """The columns of results.csv. Empty text is "", and an empty number is NaN."""
    notes: tuple[str, ...]
    """Sentences about what was assumed or left out."""
    metrics: tuple[Metric, ...]
    """Those in the table, in its order."""
    censoring: str
    """A sentence for the methods on how censoring was allowed for; empty for a binary outcome."""
    _everyone: People
    _subgroups: Mapping[str, Categories]
    _plan: Plan

    def curves(self) -> dict[str, pd.DataFrame]:
        """The tables that `riskbench.study.curves` describes, computed now."""
        return curve_tables(
            self._everyone.and_subgroups(self._subgroups), self._plan.groups, self._plan.confidence
        )


def analyse(
    outcome: Outcome,
    horizon: float | None,
    predictions: Mapping[str, Scored],
    plan: Plan,
    *,
    subgroups: Mapping[str, Categories] | None = None,
    censoring_strata: Categories | None = None,
    age: FloatArray | None = None,
) -> Analysis:
    """Without `censoring_strata`, censoring is estimated within bands of `age`; without either, for all."""
    follow_up = follow(outcome, horizon, censoring_strata, age)
    everyone = _people(follow_up, outcome, predictions, plan)
    subgroups = {name: levels[follow_up.rows] for name, levels in (subgroups or {}).items()}
    metrics = tuple(_chosen(plan.metrics, everyone))
    rows = [
        row
        for people in everyone.and_subgroups(subgroups)
        for row in result_rows(people, metrics, plan.confidence, plan.bootstrap, plan.seed)
    ]
    table = pd.DataFrame(rows, columns=RESULT_COLUMNS)
    notes = tuple(_notes(everyone, len(outcome.status)))
    return Analysis(table, notes, metrics, _censoring(follow_up), everyone, subgroups, plan)


def follow(
    outcome: Outcome,
    horizon: float | None,
    censoring_strata: Categories | None = None,
    age: FloatArray | None = None,
) -> FollowUp:
    """The follow-up that `analyse` uses, which leaves out rows of weight 0."""
    if outcome.time is not None and horizon is None:
        raise InputError("an outcome with follow-up times needs `horizons`, in years")
    if not len(outcome.status) or (outcome.weight is not None and not outcome.weight.any()):
        raise InputError("there is nobody to evaluate: no row is left, or every weight is 0")
    strata = None
    if censoring_strata is not None:
        strata = Strata.of_levels(censoring_strata)
    elif age is not None:
        strata = Strata.of_ages(age, outcome.reentry)
    if outcome.weight is None or outcome.weight.all():
        follow_up = FollowUp.of(outcome, horizon, strata)
    else:
        kept = np.flatnonzero(outcome.weight)
        follow_up = FollowUp.of(outcome[kept], horizon, strata and strata[kept])
        follow_up = evolve(follow_up, rows=kept[follow_up.rows])
    if outcome.time is not None and not follow_up.complete:
        raise InputError(
            f"nobody is followed to the horizon of {horizon:g} years: the longest follow-up is "
            f"{outcome.time[follow_up.rows].max():.6g} years. Choose a shorter horizon, or check `time_unit`"
        )
    return follow_up


def _people(follow_up: FollowUp, outcome: Outcome, predictions: Mapping[str, Scored], plan: Plan) -> People:
    samples = {
        name: Sample(
            follow_up,
            scored.values,
            None if scored.strata is None else scored.strata.codes.astype(np.int64) + 1,
            scored.to_potential_end,
            scored.ranked_by,
            plan.cuts,
        ).within(follow_up)
        for name, scored in predictions.items()
    }
    return People(
        samples=samples,
        kinds={name: scored.kind for name, scored in predictions.items()},
        reference=plan.reference or next(iter(predictions)),
        thresholds=plan.cuts if plan.thresholds is None else plan.thresholds,
        cluster=None if outcome.cluster is None else renumbered(outcome.cluster[follow_up.rows]),
    )


def _chosen(named: Sequence[str | Metric] | None, people: People) -> list[Metric]:
    registered = registry.metrics()
    chosen = []
    for name in ("standard",) if named is None else named:
        if name == "standard":
            standard = (
                metric for metric in registered.values() if people.follow_up.outcome in metric.standard
            )
            chosen += [metric for metric in standard if not people.lacks(metric)]
        else:
            chosen.append(
                name if isinstance(name, Metric) else registry.pick(registered, name, "metric", "metrics")
            )
    return list({metric.name: metric for metric in chosen}.values())


def _notes(everyone: People, given: int) -> Iterator[str]:
    follow_up = everyone.follow_up
    if given > len(follow_up):
        yield f"Rows with a weight of 0 were left out: {given - len(follow_up):,}."
    if follow_up.strata is not None and follow_up.merged:
        what, host = (
            ("an age band with too few people", "the nearest other band")
            if follow_up.strata.by_age
            else ("a censoring stratum with nobody", "the stratum in which most people reach it")
        )
        yield (
            f"People in {what} followed to the horizon share the censoring curve of {host}: "
            f"{follow_up.merged:,}."
        )
    if everyone.cluster is not None and everyone.units < FEW_CLUSTERS:
        yield f"With so few clusters ({everyone.units}), the intervals are likely to be too narrow."


def _censoring(follow_up: FollowUp) -> str:
    if follow_up.outcome == "binary":
        return ""
    if not follow_up.censored.any():
        return "Nobody was censored before the horizon."
    count, within = len(follow_up.starts), "for everyone together"
    if follow_up.strata is not None and count > 1:
        bands = f"age bands ({BAND_YEARS} years wide, merged where too few reach the horizon)"
        within = f"within {count} {bands if follow_up.strata.by_age else 'strata'}"
    return f"Censoring weights come from the reverse Kaplan-Meier curve, estimated {within}."
