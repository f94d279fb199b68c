"""Fits the full model and, for validation, the three nested in it, which give the paper's Table 5."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from attrs import frozen

from riskbench import (
    Categories,
    Dataset,
    Design,
    Fit,
    FitData,
    HeldOut,
    InputError,
    Model,
    Prediction,
    logistic_fit,
    one_blas_thread,
)
from riskbench.toolkit import BoolArray, Kind, Shape, binary_auc
from riskbench_eoc.clyde.chains import Draws, Predictive, predictive, sample
from riskbench_eoc.clyde.definition import ModelDefinition
from riskbench_eoc.clyde.imputer import Imputer
from riskbench_eoc.clyde.joint import Joint, held_out_data, joint_model, read_columns
from riskbench_eoc.clyde.settings import STRATUM
from riskbench_eoc.clyde.spec_writer import spec_keys
from riskbench_eoc.clyde.summary import Table, smaller_ess, summarise

_MAX_CODES = 10


@frozen(eq=False, kw_only=True)
class ClydeFit(Fit):
    definition: ModelDefinition
    training: Dataset
    posteriors: Mapping[str, tuple[Joint, Draws]]

    def held_out(self, model: Model[Any], data: FitData, horizons: Sequence[float], kind: Kind) -> HeldOut:
        """The probability of being a case in this study, with its site intercepts and cohort effects."""
        columns = read_columns(self.definition, data, like=self.training)
        found, predictions = {}, {}
        for name, (joint, draws) in self.posteriors.items():
            women = held_out_data(joint, columns)
            found[name] = predictive(joint, draws, women, np.random.SeedSequence([data.seed, 1]))
            predictions[name] = Prediction(
                outcome=model.spec.outcome,
                kind="probability",
                horizons=(),
                values=found[name].probability[None],
                reasons=Categories.first_of({}, len(columns)),
                notes={
                    f"{each} unknown: sampled from its model": women.unknown(each)
                    for each in joint.covariates
                },
            )
        return HeldOut(predictions, table_5(found, data.event, data.seed))


@one_blas_thread()
def fit_nested(definition: ModelDefinition, data: FitData) -> ClydeFit:
    settings, outcome = definition.settings, data.outcome
    if outcome.time is not None or outcome.weight is not None or outcome.cluster is not None:
        raise InputError(
            "Clyde's method takes independent cases and controls; remove `time`, `weight` and `cluster`"
        )
    training, posteriors, tables = read_columns(definition, data), {}, {}
    refuse_the_outcome_as_a_predictor(definition, training, data.event)
    for index, (name, shapes) in enumerate(nested_terms(definition).items()):
        if index and not data.in_fold:
            break
        joint = joint_model(definition, shapes, training, data.event)
        require_estimable(joint)
        data.require_large(_nonzero_counts(joint))
        seed = np.random.SeedSequence([data.seed, 0, index])
        draws = sample(joint, chains=settings.chains, warmup=settings.warmup, draws=settings.draws, seed=seed)
        tables[name] = summarise(joint, draws, name)
        posteriors[name] = joint, draws

    joint, summary = posteriors[definition.outline.name][0], tables[definition.outline.name]
    rows = [row for table in summary.values() for row in table if "ess_bulk" in row]
    if "site_intercepts" in summary:
        sizes = Counter(
            zip(*(training.categories(key).labels() for key in (settings.site, STRATUM)), strict=True)
        )
        summary["site_intercepts"] = [
            row
            for row in summary["site_intercepts"]
            if not 0 < sizes[row["site"], row["stratum"]] < data.fewest
        ]
    details = {
        "chains": f"{settings.chains} of {settings.draws} draws, after {settings.warmup}",
        "largest R-hat": f"{max(row['r_hat'] for row in rows):.3f}",
        "least effective draws": f"{min(map(smaller_ess, rows)):.0f}",
        **{note: str(count) for note, count in joint.notes.items()},
    }
    return ClydeFit(
        spec=spec_keys(definition, summary["coefficients"], data.inputs[~data.event], data.fewest),
        tables=summary,
        details=details,
        definition=definition,
        training=training,
        posteriors=posteriors,
    )


def nested_terms(definition: ModelDefinition) -> dict[str, Mapping[str, Shape]]:
    """The terms of each distinct model, with the full one first."""
    settings = definition.settings
    models = {
        definition.outline.name: {*settings.terms, *settings.snps},
        "without SNPs": {*settings.terms},
        "without risk factors": {*settings.matched, *settings.snps},
        "sites and matching only": {*settings.matched},
    }
    return {
        name: {term: shape for term, shape in definition.shapes.items() if term in terms}
        for index, (name, terms) in enumerate(models.items())
        if terms not in list(models.values())[:index]
    }


def refuse_the_outcome_as_a_predictor(definition: ModelDefinition, data: Dataset, case: BoolArray) -> None:
    """Multiple imputation needs the outcome among its predictors. Here it would leak into the validation."""
    for covariate in definition.settings.covariates.values():
        for name in sorted(covariate.reads & data.columns.keys()):
            column = data.columns[name]
            values = column.codes if isinstance(column, Categories) else column
            if not np.isin(values[case], values[~case]).any() and len(np.unique(values)) <= _MAX_CODES:
                raise covariate.place.error(
                    f"{name} reveals the outcome; remove it, since the sampler already conditions on that"
                )


def require_estimable(joint: Joint) -> None:
    """Refuse a term that only its prior identifies: one that is constant, collinear or separating."""
    names, rows = tuple(joint.coefficients), slice(len(joint.sites), len(joint.design))
    # Each term is first tested alone on its observed values, since imputed ones could hide the fault.
    for name, values in zip(names, joint.women.matrix.known[rows], strict=True):
        known = np.isfinite(values)
        if len(set(joint.case[known])) < 2:
            raise InputError(f"the term {name} must be known for some cases and for some controls; drop it")
        logistic_fit(Design((name,), values[known, None]), joint.case[known])
    imputer = Imputer(joint.steps, joint.women.matrix, np.random.default_rng(0))
    with np.errstate(all="ignore"):
        imputer.start(tune=True)
    if names:
        logistic_fit(Design(names, imputer.values[rows].T), joint.case)


def _nonzero_counts(joint: Joint) -> dict[str, int]:
    """For each coefficient, the women who are known to have a value other than 0."""
    values = joint.women.matrix.known[len(joint.sites) : len(joint.design)]
    counts = np.count_nonzero(np.nan_to_num(values), axis=1).tolist()
    return {f"those with the term {name}": n for name, n in zip(joint.coefficients, counts, strict=True)}


def table_5(models: Mapping[str, Predictive], case: BoolArray, seed: int) -> dict[str, Table]:
    """Each model's AUC, and the posterior probability that it exceeds each other's in the population.

    A draw of the AUCs pairs a draw of each model's coefficients with one Bayesian bootstrap sample.
    """
    random = np.random.default_rng([seed, 2])
    areas: dict[str, list[float]] = {name: [] for name in models}
    for draw in zip(*(model.log_odds for model in models.values()), strict=True):
        weight = random.standard_exponential(len(case))
        for name, log_odds in zip(models, draw, strict=True):
            areas[name].append(binary_auc(log_odds, case, weight))
    aucs = [{"model": name, "auc": binary_auc(model.probability, case)} for name, model in models.items()]
    comparisons = [
        {"model": name, "rival": rival, "probability_better": np.greater(areas[name], areas[rival]).mean()}
        for name, rival in combinations(models, 2)
    ]
    return {"nested_models": aucs} | ({"nested_comparisons": comparisons} if comparisons else {})
