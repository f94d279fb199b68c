"""Internal validation: each cluster is predicted by a fit that did not see it, and then evaluated."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
from attrs import evolve

from riskbench.columns import BoolArray, Categories, IntArray
from riskbench.config.structure import keys_of, structure
from riskbench.config.tree import tree_of
from riskbench.data.cohort import Cohort
from riskbench.data.settings import DataSettings
from riskbench.dataset import Status
from riskbench.errors import InputError
from riskbench.fit.draft import Draft
from riskbench.fit.fitter import FitData, Fitter, HeldOut
from riskbench.fit.settings import FitFile
from riskbench.model import Model, Prediction
from riskbench.parallel import run_all
from riskbench.spec.schema import TIMED, Kind
from riskbench.stats.regression.blas import one_blas_thread
from riskbench.stats.splits import Split
from riskbench.study.evaluate import evaluate_predictions
from riskbench.study.optimism import optimism
from riskbench.study.predictions import ModelPredictions, observed_kind
from riskbench.study.results import Results
from riskbench.study.settings import Study


def validation_study(file: FitFile, fitted: str, models: Iterable[str]) -> Study:
    assert file.validation is not None
    place = file.validation.study
    shared = (*keys_of(DataSettings), "suppress_below")
    keys = {key: node for key in shared if (node := file.place.node.child(key))}
    title = f"Internal validation of {fitted}"
    own = tree_of({**keys, "title": title, "seed": file.seed, "models": {name: name for name in models}})
    return structure(evolve(place, node=own.overlaid(place.node)), Study)


def check_validation(file: FitFile, name: str, data: FitData) -> tuple[float, ...]:
    """Find the block's faults before any fitting, and return its horizons."""
    assert file.validation is not None
    reference = file.validation.study.at("reference").node.value
    study = validation_study(file, name, [name, *([reference] if isinstance(reference, str) else [])])
    if data.outcome.time is not None and not study.horizons:
        raise study.place.error("give the years at which to validate, such as horizons: [5]")
    if data.outcome.time is None and len(study.horizons) > 1:
        raise study.place.at("horizons").error("a binary outcome has one horizon at most")
    for group in (*study.subgroups, *study.strata):
        if group.column:
            data.cohort.column(group.column)
    return study.horizons


def validate(
    file: FitFile,
    fitter: Fitter[Any],
    draft: Draft,
    model: Model[Any],
    data: FitData,
    cohort: Cohort,
    excluded: Categories,
    horizons: Sequence[float],
) -> tuple[Results, dict[str, pd.DataFrame]]:
    """`data` holds the rows of `cohort` that are not `excluded`, and `model` was fitted to them all."""
    assert file.validation is not None
    assert cohort.outcome is not None
    split, outcome = file.validation.split, cohort.outcome
    notes = [_description(split, file.seed, clustered=outcome.cluster is not None)]
    inputs = cohort.datasets[model.spec.name]
    if draft.parent and (caution := optimism(draft.parent.fitted, model.spec, inputs, cohort)):
        notes.append(f"The parent {draft.parent.name} {caution}")
    kind = observed_kind(outcome.type) if observed_kind(outcome.type) in model.kinds else model.spec.kind
    if kind == "net" and outcome.competing:
        notes.append("The model gives net risk, so competing events were treated as censoring here.")
        status = np.where(outcome.status == Status.COMPETING, Status.CENSORED, outcome.status)
        cohort = evolve(cohort, outcome=evolve(outcome, status=status, competing=False))
    if kind in TIMED and not horizons:
        raise file.validation.study.error("this model needs a horizon, such as horizons: [5]")

    sets = split.held_out_sets(data.event, data.outcome.cluster, data.seed)
    task = partial(_fit_and_predict, fitter, draft, data, horizons, kind)
    following = sets[1:] + sets[:1] if len(sets) > 1 else [None]
    answers, refits = zip(*run_all(task, list(zip(count(1), sets, following)), label="Folds"), strict=True)
    places = [np.flatnonzero(excluded.codes < 0)[rows] for rows in sets]
    models = {
        name: ModelPredictions(
            _gathered([answer.predictions[name] for answer in answers], places, excluded),
            refitted=_gathered([refit[name] for refit in refits], places[1:] + places[:1], excluded)
            if split.folds
            else None,
            folds=split.folds or 0,
        )
        for name in answers[0].predictions
    }
    tables = {
        name: pd.concat(
            [pd.DataFrame(answer.tables[name]).assign(fold=fold) for fold, answer in enumerate(answers, 1)],
            ignore_index=True,
        )
        for name in answers[0].tables
    }
    study = validation_study(file, model.spec.name, models)
    return evaluate_predictions(study, cohort, models, notes), tables


def _description(split: Split, seed: int, *, clustered: bool) -> str:
    units = "clusters" if clustered else "people"
    design = (
        f"{split.folds}-fold cross-validation of {units}"
        if split.training is None
        else f"a split that fits on {split.training:.0%} of the {units} and evaluates the rest"
    )
    intervals = (
        "The confidence intervals allow for the overlap between training sets."
        if split.training is None
        else "The confidence intervals are for the model as fitted on that part."
    )
    return (
        f"This is internal validation, by {design} (seed {seed}). No prediction comes from a fit that saw "
        f"that person. {intervals}"
    )


@one_blas_thread()
def _fit_and_predict(
    fitter: Fitter[Any],
    draft: Draft,
    data: FitData,
    horizons: Sequence[float],
    kind: Kind,
    fold: tuple[int, BoolArray, BoolArray | None],
) -> tuple[HeldOut, Mapping[str, Prediction]]:
    """Predictions for a held-out set; and for the next set, which only measure the variance between fits."""
    number, held_out, following = fold
    try:
        fit = fitter.fit(evolve(data[~held_out], in_fold=True, fewest=0))
    except InputError as error:
        raise InputError(
            *(f"in training set {number} of the validation: {fault}" for fault in error.args)
        ) from None
    model = draft.model(fit)
    answer = fit.held_out(model, data[held_out], horizons, kind)
    if following is None:
        return answer, {}
    return answer, fit.held_out(model, data[following], horizons, kind).predictions


def _gathered(parts: Sequence[Prediction], places: Sequence[IntArray], excluded: Categories) -> Prediction:
    """One prediction for the whole cohort, from those for each held-out set."""
    size = len(excluded)
    values, training = np.full((len(parts[0].values), size), np.nan), np.ones(size, dtype=bool)
    notes = {note: np.zeros(size, dtype=bool) for part in parts for note in part.notes}
    reasons, strata = excluded, None
    for part, rows in zip(parts, places, strict=True):
        values[:, rows], training[rows] = part.values, False
        for note, noted in part.notes.items():
            notes[note][rows] = noted
        reasons = reasons.otherwise(part.reasons.spread(rows, size))
        if part.strata:
            own = part.strata.spread(rows, size)
            strata = strata.otherwise(own) if strata else own
    reasons = reasons.otherwise(Categories.first_of({"in the training set": training}, size))
    return Prediction(
        parts[0].outcome, parts[0].kind, parts[0].horizons, values, reasons, notes=notes, strata=strata
    )
