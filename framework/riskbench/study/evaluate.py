"""`riskbench.evaluate`: reads a study's data, runs it and its variations, and gathers the results."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd
from attrs import evolve

from riskbench.data.cohort import Cohort
from riskbench.data.load import load_cohort
from riskbench.data.sources import Data, as_source, imputed_sets, load_table
from riskbench.data.table import Table
from riskbench.errors import InputError
from riskbench.model import Prediction
from riskbench.parallel import run_all
from riskbench.study.inference import RESULT_COLUMNS
from riskbench.study.plausibility import require_plausible
from riskbench.study.pooling import pool
from riskbench.study.predictions import Entrant, build_models, predict_all, risk_columns
from riskbench.study.results import Findings, Results
from riskbench.study.selection import CrossValidation, Run, compare
from riskbench.study.settings import Study, load_study

_DECIDE_THE_TABLE = ("data", "simulate", "read", "prepare", "join", "id", "imputations")


def evaluate(study: str | Path | Mapping[str, object] | Study, data: Data | None = None) -> Results:
    """Run a validation study.

    `study` is the path of a study file, a mapping of the same shape, or a `Study`. `data`, a DataFrame or
    files, replaces the study's own.
    """
    main = load_study(study)
    variations = main.varied()
    source = as_source(data)
    tables = _tables(main, source)
    findings = _findings(main, tables)
    tasks = [
        (name, varied, _tables(varied, None if changes.child("data") else source))
        if any(map((changes := main.variations[name]).child, _DECIDE_THE_TABLE))
        else (name, varied, tables)
        for name, varied in variations.items()
    ]
    varied_findings = run_all(_variation, tasks, label="Variations", heavy=False)
    return Results(findings, dict(zip(variations, varied_findings, strict=True)))


def evaluate_predictions(
    study: Study,
    cohort: Cohort,
    predictions: Mapping[str, Prediction],
    notes: Sequence[str] = (),
    cross_validation: CrossValidation | None = None,
) -> Results:
    """Evaluate predictions made elsewhere, such as out of fold: one under each name in `study.models`."""
    run = compare(
        study, cohort, {name: Entrant(predictions[name]) for name in study.models}, cross_validation
    )
    return Results(Findings(run, _table(run), tuple(notes)), {})


def _tables(study: Study, source: pd.DataFrame | list[Path] | None) -> list[Table]:
    """One table, or one for each imputation."""
    if study.imputations is None:
        return [load_table(study, source)]
    if study.imputations != "files":
        tables = imputed_sets(load_table(study, source), study.imputations, study)
    elif isinstance(source, pd.DataFrame):
        raise study.place.at("imputations").error(
            "for a DataFrame, name the column that numbers the data sets"
        )
    else:
        tables = [load_table(study, [path]) for path in source or study.data]
    if len(tables) < 2:
        raise study.place.at("imputations").error(f"found {len(tables)} data set, expected at least 2")
    return tables


def _findings(study: Study, tables: Sequence[Table]) -> Findings:
    run = _run(study, tables[0])
    if len(tables) == 1:
        return Findings(run, _table(run))
    others = run_all(_rows_of, [(study, table) for table in tables[1:]], label="Imputations", heavy=False)
    metrics = [metric for comparison in run.comparisons for metric in comparison.analysis.metrics]
    note = (
        f"Estimates are pooled over {len(tables)} imputed data sets by Rubin's rules. "
        "Figures and descriptive tables show the first set."
    )
    return Findings(run, pool([_rows(run), *others], metrics, study.confidence), (note,))


def _run(study: Study, table: Table) -> Run:
    models = build_models(study)
    groups = (
        *study.subgroups,
        *study.strata,
        *(study.censoring_strata or ()),
        *(study.characteristics or ()),
    )
    cohort = load_cohort(
        study,
        {name: model.spec.inputs for name, model in models.items()},
        data=table,
        columns=[group.column for group in groups if group.column],
        risks=risk_columns(study),
    )
    if cohort.outcome is None:
        raise study.place.at("outcome").error("a study needs an outcome")
    run = compare(study, cohort, predict_all(study, models, cohort, cohort.outcome))
    checked = (
        evolve(each, analysis=require_plausible(each.analysis, study.models)) for each in run.comparisons
    )
    return evolve(run, comparisons=tuple(checked))


def _rows(run: Run) -> pd.DataFrame:
    return pd.concat([comparison.analysis.rows for comparison in run.comparisons], ignore_index=True)


def _table(run: Run) -> pd.DataFrame:
    return _rows(run).reindex(columns=list(RESULT_COLUMNS))


def _rows_of(task: tuple[Study, Table]) -> pd.DataFrame:
    return _rows(_run(*task))


def _variation(task: tuple[str, Study, Sequence[Table]]) -> Findings:
    name, study, tables = task
    try:
        return _findings(study, tables)
    except InputError as error:
        raise InputError(*(f"in the variation {name!r}: {problem}" for problem in error.args)) from None
