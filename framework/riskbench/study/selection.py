"""Who is compared at a horizon, with which predictions, strata and censoring groups."""

from collections.abc import Mapping, Sequence

import numpy as np
from attrs import evolve

from riskbench.censoring.age_cap import cannot_reach, completed_at_cap
from riskbench.censoring.cox_model import Covariates
from riskbench.censoring.follow_up import followed_to
from riskbench.censoring.strata import Strata
from riskbench.columns import BoolArray, Categories, FloatArray, IntArray
from riskbench.data.cohort import Cohort
from riskbench.dataset import Outcome, Status
from riskbench.errors import InputError
from riskbench.model import Prediction
from riskbench.sample import Sample
from riskbench.study.analysis_set import AnalysisSet, renumbered
from riskbench.study.comparison import Comparison
from riskbench.study.intercepts import probabilities
from riskbench.study.predictions import ModelPredictions, incomplete_rows
from riskbench.study.settings import Study, Subgroup, at_horizon
from riskbench.study.subgroups import crossed, grouped, is_fragmented, source_column


def select(study: Study, cohort: Cohort, models: Mapping[str, ModelPredictions]) -> list[Comparison]:
    """One comparison for each horizon."""
    return [_comparison(study, cohort, models, index) for index in range(len(study.horizons) or 1)]


def _comparison(
    study: Study, cohort: Cohort, models: Mapping[str, ModelPredictions], index: int
) -> Comparison:
    assert cohort.outcome is not None
    horizon = study.horizons[index] if study.horizons else None
    outcome, to_cap, age = cohort.outcome, cohort.age_limited, _age(study, cohort)
    if to_cap is not None and study.at_age_cap == "shorten":
        outcome, to_cap = completed_at_cap(outcome, to_cap), None
    unreachable = cannot_reach(outcome, horizon, to_cap, age) if horizon else {}

    # Until the samples are taken, every array has a value for each row of the cohort.
    given = {name: _at(each.prediction, index) for name, each in models.items()}
    refitted = {
        name: np.where(np.isnan(values := _at(each.refitted, index)), given[name], values)
        for name, each in models.items()
        if each.refitted
    }
    excluded = _exclusions(study, cohort, models, given, unreachable)
    strata, risks = _ranking_strata(study, cohort, models, given, excluded), given
    if study.intercepts:
        assert strata is not None
        scores = [name for name, each in models.items() if each.prediction.kind == "score"]
        (risks, refitted), excluded = _with_intercepts(
            study, outcome, strata, excluded, scores, given, refitted
        )
        strata = None if study.intercepts.ranking == "across" else strata

    rows = np.flatnonzero(excluded.codes < 0)
    censoring_strata = _censoring_strata(study, cohort, risks, rows)
    follow_up = followed_to(horizon, outcome if len(rows) == cohort.size else outcome[rows], censoring_strata)
    follow_up = follow_up if len(rows) == cohort.size else evolve(follow_up, rows=rows[follow_up.rows])
    cuts = at_horizon(study.cuts, horizon, ())
    thresholds = cuts if study.thresholds is None else at_horizon(study.thresholds, horizon, cuts)

    def sample(name: str, risk: FloatArray) -> Sample:
        counts = models[name].expected_events
        # A fold with more cases gets a lower intercept from the others, which would drag down the AUC.
        ranked_by = given[name] if risks[name] is not given[name] and strata is not None else None
        codes = None if strata is None else strata.codes.astype(np.int64) + 1
        return Sample(follow_up, risk, codes, None if counts is None else counts[index], ranked_by, cuts)

    modelled = study.censoring_strata is None and outcome.time is not None
    everyone = AnalysisSet(
        samples={name: sample(name, risk).within(follow_up) for name, risk in risks.items()},
        refitted={
            name: evolve(sample(name, risk), ranked_by=None).within(follow_up)
            for name, risk in refitted.items()
        },
        kinds={
            name: each.prediction.kind if risks[name] is given[name] else "probability"
            for name, each in models.items()
        },
        reference=study.reference or next(iter(models)),
        thresholds=tuple(sorted(set(thresholds))),
        cluster=None if outcome.cluster is None else renumbered(outcome.cluster[follow_up.rows]),
        covariates=Covariates(age, outcome.reentry)[follow_up.rows] if modelled else None,
    )
    return Comparison(
        study=study,
        cohort=cohort,
        models=models,
        horizon=horizon,
        everyone=everyone.with_censoring_groups(),
        excluded=excluded,
        unreachable={reason: int(np.count_nonzero(rows)) for reason, rows in unreachable.items()},
    )


def _at(prediction: Prediction, index: int) -> FloatArray:
    """A score or a single probability serves every horizon."""
    values: FloatArray = prediction.values[index if len(prediction.values) > 1 else 0]
    return values


def _age(study: Study, cohort: Cohort) -> FloatArray | None:
    """Age at entry, unless it is unknown or the study asks for a single censoring curve."""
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


def _exclusions(
    study: Study,
    cohort: Cohort,
    models: Mapping[str, ModelPredictions],
    risks: Mapping[str, FloatArray],
    unreachable: Mapping[str, BoolArray],
) -> Categories:
    """Those who could not reach the horizon, and those whom some model cannot score."""
    rules = dict(unreachable)
    if study.complete_cases:
        rules["an input is unknown (complete cases only)"] = incomplete_rows(cohort, models)
    excluded = Categories.first_of(rules, cohort.size)
    for name, predicted in models.items():
        if (unscored := np.isnan(risks[name])).any():
            reasons = predicted.prediction.reasons
            labels = tuple(f"{name}: {reason}" for reason in reasons.levels)
            excluded = excluded.otherwise(Categories(np.where(unscored, reasons.codes, -1), labels))
    return _leaving_someone(excluded)


def _leaving_someone(excluded: Categories) -> Categories:
    if np.all(excluded.codes >= 0):
        counts = "".join(f"\n  {count:,}: {reason}" for reason, count in excluded.counts().items())
        raise InputError(f"nobody is left whom every model can score{counts}")
    return excluded


def _levels(group: Subgroup, cohort: Cohort, risks: Mapping[str, FloatArray], rows: IntArray) -> Categories:
    assert cohort.outcome is not None
    column = risks[group.risk] if group.risk else source_column(group, cohort)
    return grouped(
        group, column[rows], None if cohort.outcome.weight is None else cohort.outcome.weight[rows]
    )


def _ranking_strata(
    study: Study,
    cohort: Cohort,
    models: Mapping[str, ModelPredictions],
    risks: Mapping[str, FloatArray],
    excluded: Categories,
) -> Categories | None:
    """Every model is ranked within the same strata, so that a paired difference compares the same pairs."""
    own = [each.prediction.strata for each in models.values() if each.prediction.strata is not None]
    if not (own or study.strata or study.intercepts):
        return None
    rows = np.flatnonzero(excluded.codes < 0)
    factors = [
        *(each[rows] for each in own),
        *(_levels(group, cohort, risks, rows) for group in study.strata),
    ]
    return crossed(factors, len(rows)).spread(rows, cohort.size)


def _with_intercepts(
    study: Study,
    outcome: Outcome,
    strata: Categories,
    excluded: Categories,
    scores: Sequence[str],
    *predictions: Mapping[str, FloatArray],
) -> tuple[list[dict[str, FloatArray]], Categories]:
    """Each set of predictions with probabilities in place of its `scores`, and who is then excluded."""
    assert study.intercepts is not None
    if outcome.time is not None or not scores:
        raise study.place.at("intercepts").error("intercepts need a binary outcome and a model of kind score")
    rows = np.flatnonzero(excluded.codes < 0)
    outcome, codes = outcome[rows], strata.codes[rows]
    held_out = study.intercepts.held_out_sets(
        outcome.status == Status.EVENT, outcome.cluster, study.seed, codes
    )

    def fitted(values: FloatArray) -> FloatArray:
        whole = np.full(len(values), np.nan)
        whole[rows] = probabilities(values[rows], outcome, codes, held_out)
        return whole

    risks = [
        {name: fitted(values) if name in scores else values for name, values in each.items()}
        for each in predictions
    ]
    rules = {
        "in the training split for intercepts": ~np.any(held_out, axis=0),
        "no intercept: the stratum lacks cases or controls": np.isnan(
            sum(risks[0][name][rows] for name in scores)
        ),
    }
    reasons = Categories.first_of(rules, len(rows)).spread(rows, len(excluded))
    return risks, _leaving_someone(excluded.otherwise(reasons))


def _censoring_strata(
    study: Study, cohort: Cohort, risks: Mapping[str, FloatArray], rows: IntArray
) -> Strata | None:
    """The censoring strata that the study names, if it names any."""
    assert cohort.outcome is not None
    if not study.censoring_strata or cohort.outcome.time is None:
        return None
    strata = crossed([_levels(group, cohort, risks, rows) for group in study.censoring_strata], len(rows))
    # Tiny strata have too few uncensored people to take the IPCW weight, which biases observed risk down.
    if is_fragmented(strata):
        raise study.place.at("censoring_strata").error(
            f"found {len(strata.levels):,} strata among {len(strata):,} people, too few in each for a "
            "censoring curve; name fewer columns, or band a number, as in {column: age, bands: [50, 60]}"
        )
    return Strata.of_levels(strata)
