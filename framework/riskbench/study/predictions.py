"""The models of a study, built and asked for predictions of one kind."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from attrs import frozen

from riskbench.columns import BoolArray, Categories, FloatArray, is_unknown
from riskbench.config.tree import Place
from riskbench.data.cohort import Cohort
from riskbench.dataset import Dataset, Outcome, OutcomeType, Status
from riskbench.engines.loading import load_model
from riskbench.errors import Problems
from riskbench.model import Model, Prediction, Years
from riskbench.spec.catalogue import locate
from riskbench.spec.schema import TIMED, Kind
from riskbench.spec.tables import located
from riskbench.study.settings import ModelEntry, Study, at_horizon, study_metrics


@frozen(eq=False)
class ModelPredictions:
    """One entry of `models`, with its predictions for the whole cohort."""

    prediction: Prediction
    model: Model[Any] | None = None
    """None for a column of predictions."""
    expected_events: FloatArray | None = None
    """Each person's expected number of events during follow-up, by horizon, if a metric needs it."""
    refitted: Prediction | None = None
    """In cross-validation: each person's prediction from the fit of another fold."""
    folds: int = 0


def build_models(study: Study) -> dict[str, Model[Any]]:
    problems, models = Problems(), {}
    for name, entry in study.models.items():
        if entry.model:
            with problems.gathering():
                path = locate(entry.model, study.specs, entry.place.at("model"))
                options = {key: located(value, entry.place) for key, value in entry.options.items()}
                models[name] = load_model(path, options, study.specs)
    if len({model.spec.outcome for model in models.values()}) > 1:
        listed = ", ".join(f"{name} predicts {model.spec.outcome}" for name, model in models.items())
        problems.add(study.place.at("models"), f"{listed}; one study compares models of one disease")
    problems.raise_any()
    return models


def risk_columns(study: Study) -> dict[str, str]:
    """The columns of predictions that the study reads, each with its unit."""
    return {
        column: "score" if entry.kind == "score" else entry.unit or "fraction"
        for entry in study.models.values()
        for column in _columns(study, entry)
    }


def observed_kind(outcome: OutcomeType) -> Kind:
    """The kind of risk that the data show. A binary outcome's share of events is an absolute risk."""
    return "net" if outcome == "censored" else "absolute"


def predict_all(
    study: Study, models: Mapping[str, Model[Any]], cohort: Cohort, outcome: Outcome
) -> dict[str, ModelPredictions]:
    problems = Problems()
    for name, model in models.items():
        with problems.gathering():
            require_same_disease(model.spec.name, model.outcomes, cohort, study.models[name].place)
    if outcome.time is None and len(study.horizons) > 1:
        problems.add(study.place.at("horizons"), "a binary outcome has one horizon at most")
    if outcome.time is not None and not study.horizons:
        problems.add(study.place.at("horizons"), "give the years at which to compare, such as horizons: [5]")
    kinds = {}
    for name, entry in study.models.items():
        with problems.gathering():
            kinds[name] = _kind(study, entry, models.get(name), outcome)
    problems.raise_any()
    return {
        name: _from_model(study, models[name], kinds[name], cohort, name, outcome)
        if name in models
        else _from_column(study, entry, kinds[name], cohort)
        for name, entry in study.models.items()
    }


def require_same_disease(model: str, outcomes: Sequence[str], cohort: Cohort, place: Place) -> None:
    """A model may leave off the last word of the disease's name."""
    disease = cohort.disease
    if disease and not {disease, disease.rpartition("_")[0]} & set(outcomes):
        raise place.error(
            f"{model} predicts {outcomes[0]}, but these data follow people for {disease}; `follow_up` under "
            "`prepare`, or the `event` of `outcome`, may name the wrong one. Change it, or choose a model "
            f"of {disease}. If both names mean one disease, write `outcome: {disease}` in the model's spec"
        )


def _kind(study: Study, entry: ModelEntry, model: Model[Any] | None, outcome: Outcome) -> Kind:
    if model is None:
        return entry.kind or (observed_kind(outcome.type) if study.horizons else "probability")
    kind = entry.kind or (observed_kind(outcome.type) if model.spec.kind in TIMED else model.spec.kind)
    if kind not in model.kinds:
        wanted = f"found kind: {kind}" if entry.kind else f"these data show {kind} risk"
        raise entry.place.error(
            f"{wanted}, and {model.spec.name} gives only {' or '.join(model.kinds)}; "
            f"to compare it all the same, add kind: {model.spec.kind} to its entry"
        )
    if kind in TIMED and not study.horizons:
        raise entry.place.error(f"{model.spec.name} needs a horizon, such as horizons: [5]")
    if kind == "probability" and len(study.horizons) > 1:
        raise entry.place.error(
            f"{model.spec.name} gives one probability, which cannot serve several horizons"
        )
    return kind


def _from_model(
    study: Study, model: Model[Any], kind: Kind, cohort: Cohort, name: str, outcome: Outcome
) -> ModelPredictions:
    horizons: list[Years] = list(study.horizons)
    if study.at_age_cap == "shorten" and cohort.age_limited is not None:
        horizons = [np.fmin(years, cohort.age_limited) for years in horizons]
    data = cohort.datasets[name]
    expected_events = None
    needed = any("expected_events" in metric.needs for metric in study_metrics(study, outcome.type))
    if needed and outcome.time is not None and "net" in model.kinds:
        expected_events = _expected_events(model, data, horizons, outcome, _potential_end(study, outcome))
    return ModelPredictions(model.predict(data, horizons, kind), model, expected_events)


def _potential_end(study: Study, outcome: Outcome) -> FloatArray | None:
    """When each person's follow-up was due to end, if that is known whatever became of them.

    A column of censoring dates does not tell: a diagnosis changes when a case is last seen, or operated on.
    """
    assert study.outcome is not None
    form = study.outcome.dates or study.outcome.ages
    return None if form and form.censored and not study.outcome.potential_time else outcome.potential_time


def _expected_events(
    model: Model[Any], data: Dataset, horizons: list[Years], outcome: Outcome, potential: FloatArray | None
) -> FloatArray:
    """Each row's share of an expected count that is unbiased for a true model, by horizon."""
    assert outcome.time is not None

    def net_risk(ends: FloatArray) -> FloatArray:
        # Net, since follow-up already stops at a competing event, which absolute risk would count twice.
        return model.predict(data, [np.minimum(years, ends) for years in horizons], "net").values

    to_exit = net_risk(outcome.time)
    with np.errstate(divide="ignore", invalid="ignore"):
        if potential is None:
            return -np.log1p(-to_exit)
        to_end = net_risk(potential)
        # Some cases would have died or been lost before their potential end, and nobody knows which.
        # Those who did leave early make up for them: their risk from exit to that end is subtracted.
        after_exit = np.where(to_exit < to_end, (to_end - to_exit) / (1 - to_exit), 0.0)
    return np.where(outcome.status == Status.EVENT, to_end, to_end - after_exit)


def _from_column(study: Study, entry: ModelEntry, kind: Kind, cohort: Cohort) -> ModelPredictions:
    columns = [cohort.numbers(column) for column in _columns(study, entry)]
    values = columns[0][None] if len(columns) == 1 else np.stack(columns)
    empty = {"its column is empty": np.any(np.isnan(values), axis=0)}
    return ModelPredictions(
        Prediction("", kind, study.horizons, values, Categories.first_of(empty, cohort.size))
    )


def _columns(study: Study, entry: ModelEntry) -> list[str]:
    if entry.column is None:
        return []
    return [at_horizon(entry.column, horizon, "") for horizon in study.horizons or (None,)]


def incomplete_rows(cohort: Cohort, models: Mapping[str, ModelPredictions]) -> BoolArray:
    """Who lacks an input. Those that the cohort did not record at all make nobody incomplete."""
    incomplete = np.zeros(cohort.size, dtype=bool)
    for name, predicted in models.items():
        if predicted.model:
            data = cohort.datasets[name]
            for input_name, rows in predicted.model.unknown_inputs(data).items():
                if not (
                    predicted.model.spec.inputs[input_name].may_be_absent
                    or is_unknown(data.columns[input_name]).all()
                ):
                    incomplete |= rows
    return incomplete
