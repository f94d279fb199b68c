"""One study on one cohort: who is compared at each horizon, and the analysis of them."""

from collections.abc import Mapping, Sequence

import numpy as np
from attrs import evolve, frozen

from riskbench.censoring.age_cap import cannot_reach, completed_at_cap
from riskbench.censoring.cox_model import Covariates
from riskbench.columns import BoolArray, Categories, FloatArray
from riskbench.data.cohort import Cohort
from riskbench.dataset import Outcome, Status
from riskbench.errors import InputError
from riskbench.model import Prediction
from riskbench.study.analysis import Analysis, Plan, Scored, analyse
from riskbench.study.intercepts import probabilities
from riskbench.study.notes import Note
from riskbench.study.predictions import Entrant, cautions, incomplete_rows
from riskbench.study.settings import Study, Subgroup, at_horizon
from riskbench.study.subgroups import MAX_LEVELS, crossed, grouped, is_fragmented, source_column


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


@frozen(eq=False)
class CrossValidation:
    folds: int
    refitted: Mapping[str, Prediction]
    """By model: each person's prediction from the fit of another fold."""


def compare(
    study: Study,
    cohort: Cohort,
    entrants: Mapping[str, Entrant],
    cross_validation: CrossValidation | None = None,
) -> Run:
    assert cohort.outcome is not None
    return Run(
        study,
        cohort,
        entrants,
        tuple(
            _compare_at(index, study, cohort, entrants, cross_validation)
            for index in range(len(study.horizons) or 1)
        ),
        {name: tuple(cautions(name, entrant, cohort, cohort.outcome)) for name, entrant in entrants.items()},
    )


@frozen(eq=False)
class _Compared:
    """The rows of a cohort that are still compared, with their outcome and predictions."""

    cohort: Cohort
    left_out: Categories
    outcome: Outcome
    scored: Mapping[str, Scored]

    @property
    def rows(self) -> BoolArray | slice:
        return slice(None) if len(self.outcome.status) == self.cohort.size else self.left_out.codes < 0

    def without(self, reasons: Categories) -> "_Compared":
        """Leave out those of these people who have a reason."""
        if (kept := reasons.codes < 0).all():
            return self
        left_out = self.left_out.otherwise(reasons.spread(self.rows, self.cohort.size))
        if not kept.any():
            counts = "".join(f"\n  {count:,}: {reason}" for reason, count in left_out.counts().items())
            raise InputError(f"nobody is left whom every model can score{counts}")
        scored = {name: model[kept] for name, model in self.scored.items()}
        return _Compared(self.cohort, left_out, self.outcome[kept], scored)

    def groups(self, group: Subgroup, *, numbered: bool = False) -> Categories:
        compared = self.left_out.codes < 0
        column = self.scored[group.risk].values if group.risk else source_column(group, self.cohort)[compared]
        return grouped(group, column, self.outcome.weight, numbered=numbered)

    def strata(self, groups: Sequence[Subgroup], *more: Categories) -> Categories:
        return crossed([*more, *map(self.groups, groups)], len(self.outcome.status))


def _compare_at(
    index: int,
    study: Study,
    cohort: Cohort,
    entrants: Mapping[str, Entrant],
    cross_validation: CrossValidation | None,
) -> Comparison:
    assert cohort.outcome is not None
    horizon = study.horizons[index] if study.horizons else None
    refitted = cross_validation.refitted if cross_validation else {}
    scored = {name: _scored(entrant, refitted.get(name), index) for name, entrant in entrants.items()}
    outcome, to_cap, age = cohort.outcome, cohort.age_limited, _age(study, cohort)
    if to_cap is not None and study.at_age_cap == "shorten":
        outcome, to_cap = completed_at_cap(outcome, to_cap), None
    unreachable = cannot_reach(outcome, horizon, to_cap, age) if horizon else {}
    people = _ranked(study, _eligible(study, cohort, outcome, entrants, scored, unreachable))
    subgroups = {group.name: _subgroup(study, people, group) for group in study.subgroups}
    covariates = None
    if study.censoring_strata is None and outcome.time is not None:
        covariates = Covariates(None if age is None else age[people.rows], people.outcome.reentry)
    analysis = analyse(
        people.outcome,
        horizon,
        people.scored,
        _plan(study, horizon, cross_validation.folds if cross_validation else 0),
        subgroups=subgroups,
        censoring_strata=_censoring_strata(study, people),
        covariates=covariates,
    )
    counts = {reason: int(np.count_nonzero(rows)) for reason, rows in unreachable.items()}
    excluded = [Note(f"People excluded because {reason}", count) for reason, count in counts.items() if count]
    analysis = evolve(analysis, headlines=(*excluded, *analysis.headlines))
    return Comparison(horizon, people.left_out, people.outcome, people.scored, subgroups, analysis)


def _age(study: Study, cohort: Cohort) -> FloatArray | None:
    """Age at entry, unless it is unknown or the study asks for the plain estimates."""
    assert cohort.outcome is not None
    if study.censoring_strata == () or cohort.outcome.time is None or not cohort.has("age"):
        return None
    try:
        return cohort.numbers("age")
    except InputError as error:
        if study.censoring_strata:
            return None
        advice = "censoring is modelled on age, unless `censoring_strata` names groups or is []"
        raise InputError(*error.args, advice) from None


def _eligible(
    study: Study,
    cohort: Cohort,
    outcome: Outcome,
    entrants: Mapping[str, Entrant],
    scored: Mapping[str, Scored],
    unreachable: Mapping[str, BoolArray],
) -> _Compared:
    """Those who could reach the horizon, and whom every model can score."""
    rules = dict(unreachable)
    if study.complete_cases:
        rules["an input is unknown (complete cases only)"] = incomplete_rows(cohort, entrants)
    left_out = Categories.first_of(rules, cohort.size)
    for name, entrant in entrants.items():
        if (unscored := np.isnan(scored[name].values)).any():
            reasons = entrant.prediction.reasons
            labels = tuple(f"{name}: {reason}" for reason in reasons.levels)
            left_out = left_out.otherwise(Categories(np.where(unscored, reasons.codes, -1), labels))
    return _Compared(cohort, Categories.first_of({}, cohort.size), outcome, scored).without(left_out)


def _ranked(study: Study, people: _Compared) -> _Compared:
    """Every model is ranked within the same strata, so that a paired difference compares the same pairs."""
    own = [model.strata for model in people.scored.values() if model.strata is not None]
    if not (own or study.strata or study.intercepts):
        return people
    strata = people.strata(study.strata, *own)
    within = None if study.intercepts and study.intercepts.ranking == "across" else strata
    people = evolve(
        people, scored={name: evolve(each, strata=within) for name, each in people.scored.items()}
    )
    return _with_intercepts(study, people, strata) if study.intercepts else people


def _with_intercepts(study: Study, people: _Compared, strata: Categories) -> _Compared:
    assert study.intercepts is not None
    scores = {name: model for name, model in people.scored.items() if model.kind == "score"}
    if people.outcome.time is not None or not scores:
        raise study.place.at("intercepts").error("intercepts need a binary outcome and a model of kind score")
    held_out = study.intercepts.held_out_sets(
        people.outcome.status == Status.EVENT, people.outcome.cluster, study.seed, strata.codes
    )
    # A fold with more cases gets a lower intercept from the others, which would drag down the AUC.
    fitted = {
        name: Scored(
            probabilities(model.values, people.outcome, strata.codes, held_out),
            "probability",
            model.strata,
            ranked_by=None if model.strata is None else model.values,
            refitted=None
            if model.refitted is None
            else probabilities(model.refitted, people.outcome, strata.codes, held_out),
        )
        for name, model in scores.items()
    }
    unfitted = np.any([np.isnan(model.values) for model in fitted.values()], axis=0)
    rules = {
        "in the training split for intercepts": ~np.any(held_out, axis=0),
        "no intercept: the stratum lacks cases or controls": unfitted,
    }
    return evolve(people, scored={**people.scored, **fitted}).without(Categories.first_of(rules, len(strata)))


def _subgroup(study: Study, people: _Compared, group: Subgroup) -> Categories:
    levels = people.groups(group, numbered=bool(study.imputations))
    if group.column and (
        group.column == study.id or (group.column == study.cluster and is_fragmented(levels))
    ):
        raise group.place.error(f"{group.column} identifies people or families, whom results never list")
    if (count := len(levels.counts())) > MAX_LEVELS:
        raise group.place.error(f"found {count:,} levels, at most {MAX_LEVELS}; give `bands` or `quantiles`")
    return levels


def _censoring_strata(study: Study, people: _Compared) -> Categories | None:
    if not study.censoring_strata or people.outcome.time is None:
        return None
    strata = people.strata(study.censoring_strata)
    # In strata of one or two, hardly anyone stands in for those who are lost, and observed risk runs low.
    if is_fragmented(strata):
        raise study.place.at("censoring_strata").error(
            f"found {len(strata.levels):,} strata among {len(strata):,} people, too few in each for a "
            "censoring curve; name fewer columns, or band a number, as in {column: age, bands: [50, 60]}"
        )
    return strata


def _scored(entrant: Entrant, refitted: Prediction | None, index: int) -> Scored:
    prediction, counts = entrant.prediction, entrant.expected_events
    row = index if len(prediction.values) > 1 else 0
    values = prediction.values[row]
    return Scored(
        values,
        prediction.kind,
        prediction.strata,
        None if counts is None else counts[index],
        refitted=None
        if refitted is None
        else np.where(np.isnan(refitted.values[row]), values, refitted.values[row]),
    )


def _plan(study: Study, horizon: float | None, folds: int) -> Plan:
    cuts = at_horizon(study.cuts, horizon, ())
    thresholds = cuts if study.thresholds is None else at_horizon(study.thresholds, horizon, cuts)
    return Plan(
        metrics=study.metrics,
        reference=study.reference,
        cuts=cuts,
        thresholds=tuple(sorted(set(thresholds))),
        groups=study.calibration_groups,
        confidence=study.confidence,
        bootstrap=study.bootstrap,
        seed=study.seed,
        folds=folds,
    )
