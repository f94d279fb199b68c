"""One study on one cohort: who is compared at each horizon, and the analysis of them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from attrs import evolve, frozen

from riskbench.columns import BoolArray, Categories, FloatArray, is_unknown
from riskbench.data.cohort import Cohort
from riskbench.dataset import Outcome, Status
from riskbench.errors import InputError
from riskbench.metrics.age_cap import stopped_by_age
from riskbench.study.analysis import Analysis, Plan, Scored, analyse
from riskbench.study.entrants import TIMED, Entrant, observed_kind
from riskbench.study.file import Study, Subgroup, at_horizon
from riskbench.study.groups import MAX_LEVELS, crossed, grouped, source_column
from riskbench.study.intercepts import held_out_sets, probabilities

_TIME_NOISE = 1e-9


@frozen(eq=False)
class Comparison:
    """The models at one horizon, on the people whom all of them can score."""

    horizon: float | None
    left_out: Categories
    """For each row of the cohort, the first reason why it is not compared."""
    outcome: Outcome
    """This, `scored` and `subgroups` are of the rows that are compared."""
    scored: Mapping[str, Scored]
    subgroups: Mapping[str, Categories]
    analysis: Analysis


@frozen(eq=False)
class Run:
    study: Study
    cohort: Cohort
    entrants: Mapping[str, Entrant]
    comparisons: tuple[Comparison, ...]
    cautions: Mapping[str, tuple[str, ...]]
    """By model: what a reader must know beside its results."""


def compare(study: Study, cohort: Cohort, entrants: Mapping[str, Entrant]) -> Run:
    assert cohort.outcome is not None
    return Run(
        study,
        cohort,
        entrants,
        tuple(_compare_at(index, study, cohort, entrants) for index in range(len(study.horizons) or 1)),
        {name: tuple(_cautions(name, entrant, cohort, cohort.outcome)) for name, entrant in entrants.items()},
    )


@frozen(eq=False)
class _People:
    """The rows that are compared, with their outcome and predictions. `rows` is None for everyone."""

    cohort: Cohort
    rows: BoolArray | None
    outcome: Outcome
    scored: Mapping[str, Scored]

    def of(self, column: Any) -> Any:
        return column if self.rows is None or column is None else column[self.rows]

    def keeping(self, kept: BoolArray) -> "_People":
        if kept.all():
            return self
        rows = np.ones(self.cohort.size, dtype=bool) if self.rows is None else self.rows.copy()
        rows[rows] = kept
        scored = {
            name: Scored(
                model.values[kept],
                model.kind,
                model.strata and model.strata[kept],
                None if model.to_potential_end is None else model.to_potential_end[kept],
            )
            for name, model in self.scored.items()
        }
        return _People(self.cohort, rows, self.outcome[kept], scored)

    def groups(self, group: Subgroup, *, numbered: bool = False) -> Categories:
        column = self.scored[group.risk].values if group.risk else self.of(source_column(group, self.cohort))
        return grouped(group, column, self.outcome.weight, numbered=numbered)

    def strata(self, groups: Sequence[Subgroup], *more: Categories) -> Categories:
        return crossed([*more, *map(self.groups, groups)], len(self.outcome.status))


def _compare_at(index: int, study: Study, cohort: Cohort, entrants: Mapping[str, Entrant]) -> Comparison:
    assert cohort.outcome is not None
    horizon = study.horizons[index] if study.horizons else None
    outcome, scored = cohort.outcome, {name: _scored(entrant, index) for name, entrant in entrants.items()}

    by_age = study.censoring_strata is None and outcome.time is not None and cohort.has("age")
    age = cohort.numbers("age") if by_age else None

    rules: dict[str, BoolArray] = {}
    if horizon is not None and cohort.age_limited is not None:
        stopped = cohort.age_limited < horizon - outcome.slack - _TIME_NOISE
        if study.at_age_cap == "count_out":
            rules["the age cap ends follow-up before the horizon"] = stopped
        else:
            outcome = _reaching_horizon_at_cap(outcome, stopped, cohort.age_limited, horizon)
    elif horizon is not None and age is not None:
        rules["too old to reach the horizon: follow-up stops at one age"] = stopped_by_age(
            outcome, horizon, age
        )
    if study.complete_cases:
        rules["an input is unknown (complete cases only)"] = _incomplete(cohort, entrants)
    left_out = Categories.first_of(rules, cohort.size)
    for name, entrant in entrants.items():
        if (unscored := np.isnan(scored[name].values)).any():
            reasons = entrant.prediction.reasons
            labels = tuple(f"{name}: {reason}" for reason in reasons.levels)
            left_out = left_out.otherwise(Categories(np.where(unscored, reasons.codes, -1), labels))
    _require_someone(left_out)
    people = _People(cohort, None, outcome, scored).keeping(left_out.codes < 0)

    # Every model is ranked within the same strata, so that a paired difference compares the same pairs.
    own = [model.strata for model in people.scored.values() if model.strata is not None]
    strata = people.strata(study.strata, *own) if own or study.strata or study.intercepts else None
    people = evolve(
        people, scored={name: evolve(model, strata=strata) for name, model in people.scored.items()}
    )
    if study.intercepts and strata is not None:
        people, left_out = _with_intercepts(study, people, strata, left_out)

    subgroups = {
        group.name: people.groups(group, numbered=bool(study.imputations)) for group in study.subgroups
    }
    for group in study.subgroups:
        if (levels := len(subgroups[group.name].counts())) > MAX_LEVELS:
            raise group.place.error(
                f"found {levels:,} levels, at most {MAX_LEVELS}; give `bands` or `quantiles`"
            )
    analysis = analyse(
        people.outcome,
        horizon,
        people.scored,
        _plan(study, horizon),
        subgroups=subgroups,
        censoring_strata=people.strata(study.censoring_strata) if study.censoring_strata else None,
        age=people.of(age),
    )
    return Comparison(horizon, left_out, people.outcome, people.scored, subgroups, analysis)


def _scored(entrant: Entrant, index: int) -> Scored:
    prediction, counts = entrant.prediction, entrant.to_potential_end
    values = prediction.values[index if len(prediction.values) > 1 else 0]
    return Scored(values, prediction.kind, prediction.strata, None if counts is None else counts[index])


def _plan(study: Study, horizon: float | None) -> Plan:
    cuts = at_horizon(study.cuts, horizon, ())
    return Plan(
        metrics=study.metrics,
        reference=study.reference,
        cuts=cuts,
        thresholds=cuts if study.thresholds is None else at_horizon(study.thresholds, horizon, cuts),
        groups=study.calibration_groups,
        confidence=study.confidence,
        bootstrap=study.bootstrap,
        seed=study.seed,
    )


def _reaching_horizon_at_cap(
    outcome: Outcome, stopped: BoolArray, cap: FloatArray, horizon: float
) -> Outcome:
    """Where risk is predicted to the cap, someone followed to it without an event is a known control."""
    assert outcome.time is not None
    complete = (
        stopped & (outcome.status == Status.CENSORED) & (outcome.time >= cap - outcome.slack - _TIME_NOISE)
    )
    return evolve(outcome, time=np.where(complete, horizon, outcome.time))


def _incomplete(cohort: Cohort, entrants: Mapping[str, Entrant]) -> BoolArray:
    """Inputs that the cohort did not record at all make nobody incomplete."""
    incomplete = np.zeros(cohort.size, dtype=bool)
    for name, entrant in entrants.items():
        if entrant.model:
            data = cohort.datasets[name]
            for input_name, rows in entrant.model.unknown_inputs(data).items():
                if not (
                    entrant.model.spec.inputs[input_name].may_be_absent
                    or is_unknown(data.columns[input_name]).all()
                ):
                    incomplete |= rows
    return incomplete


def _with_intercepts(
    study: Study, people: _People, strata: Categories, left_out: Categories
) -> tuple[_People, Categories]:
    assert study.intercepts is not None
    if people.outcome.time is not None or not any(model.kind == "score" for model in people.scored.values()):
        raise study.place.at("intercepts").error("intercepts need a binary outcome and a model of kind score")
    held_out = held_out_sets(study.intercepts, people.outcome, strata.codes, study.seed)
    ranked_within = strata if study.intercepts.ranking == "within" else None
    scored = {
        name: Scored(
            probabilities(model.values, people.outcome, strata.codes, held_out), "probability", ranked_within
        )
        if model.kind == "score"
        else evolve(model, strata=ranked_within)
        for name, model in people.scored.items()
    }
    rules = {
        "in the training split for intercepts": ~np.any(held_out, axis=0),
        "no intercept: the stratum lacks cases or controls": np.any(
            [np.isnan(model.values) for model in scored.values()], axis=0
        ),
    }
    dropped = Categories.first_of(rules, len(strata))
    codes = np.full(len(left_out), -1)
    codes[left_out.codes < 0] = dropped.codes
    left_out = left_out.otherwise(Categories(codes, dropped.levels))
    _require_someone(left_out)
    return evolve(people, scored=scored).keeping(dropped.codes < 0), left_out


def _require_someone(left_out: Categories) -> None:
    if (left_out.codes >= 0).all():
        counts = "".join(f"\n  {count:,}: {reason}" for reason, count in left_out.counts().items())
        raise InputError(f"nobody is left whom every model can score{counts}")


def _cautions(name: str, entrant: Entrant, cohort: Cohort, outcome: Outcome) -> Iterator[str]:
    kind = entrant.prediction.kind
    if kind in TIMED and kind != observed_kind(outcome):
        yield f"It gives {kind} risk, while these data show {observed_kind(outcome)} risk."
    if entrant.model is None:
        return
    spec, data = entrant.model.spec, cohort.datasets[name]
    if spec.caveat:
        yield spec.caveat
    absent = [input_name for input_name in spec.inputs if is_unknown(data.columns[input_name]).all()]
    if unchecked := [input_name for input_name in absent if spec.inputs[input_name].unknown == "in_scope"]:
        yield f"Scope was not checked for: {', '.join(unchecked)}."
    if unknown := [input_name for input_name in absent if input_name not in unchecked]:
        yield f"Unknown for everyone: {', '.join(unknown)}."
    if spec.fitted and spec.fitted.data_sha256 == cohort.sha256():
        yield "It was fitted to these same data, so its performance here is optimistic."
