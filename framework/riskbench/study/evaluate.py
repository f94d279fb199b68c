"""`riskbench.evaluate`: reads a study's data, and runs it and its variations."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from riskbench.data.cohort import Cohort
from riskbench.data.load import load_cohort
from riskbench.data.sources import Data, as_source, imputed_sets, load_table
from riskbench.data.table import Table
from riskbench.errors import InputError
from riskbench.parallel import run_all
from riskbench.study.assembly import assemble
from riskbench.study.comparison import Comparison
from riskbench.study.estimation import estimates
from riskbench.study.plausibility import require_plausible
from riskbench.study.pooling import pool
from riskbench.study.predictions import ModelPredictions, build_models, predict_all, risk_columns
from riskbench.study.results import Results
from riskbench.study.selection import select
from riskbench.study.settings import Study, changes_the_table, load_study


def evaluate(study: str | Path | Mapping[str, object] | Study, data: Data | None = None) -> Results:
    """Run a validation study.

    Args:
        study: The path of a study file, a mapping of the same shape, or a `Study`.
        data: A DataFrame, a frame with the Arrow interface, or paths, in place of the study's own data.

    Returns:
        The estimates and tables. Nothing is written until they are given to `write_report`.

    Raises:
        InputError: For a study or data that cannot be used. It lists every fault that was found.
    """
    main = load_study(study)
    studies = main.varied()
    source = as_source(data)
    tables = _tables(main, source)
    finish = _run(main, tables)
    tasks = []
    for name, varied in studies.items():
        changes, own = main.variations[name], tables
        if changes_the_table(changes):
            own = _tables(varied, None if changes.child("data") else source)
        tasks.append((name, varied, own))
    variations = run_all(_variation, tasks, label="Variations", heavy=False)
    # Results are assembled here, since a cluster's workers may not have the files that provenance reads.
    return finish(variations={name: each() for name, each in zip(studies, variations, strict=True)})


def comparisons_of(
    study: str | Path | Mapping[str, object] | Study, data: Data | None = None
) -> list[Comparison]:
    """A study's people and predictions at each horizon, with no estimates. Of imputed data, the first set."""
    loaded = load_study(study)
    return _comparisons(loaded, _tables(loaded, as_source(data))[0])


def evaluate_predictions(
    study: Study, cohort: Cohort, models: Mapping[str, ModelPredictions], notes: Sequence[str] = ()
) -> Results:
    """Evaluate predictions made elsewhere, such as out of fold: one under each name in `study.models`."""
    comparisons = select(study, cohort, models)
    return assemble(comparisons, _estimates(comparisons), notes)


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


def _run(study: Study, tables: Sequence[Table]) -> Callable[..., Results]:
    """Estimates everything, and leaves the results to be assembled once their variations are known."""
    comparisons = _comparisons(study, tables[0])
    warnings = {each.horizon: require_plausible(each) for each in comparisons}
    table, notes = _estimates(comparisons), []
    if len(tables) > 1:
        others = run_all(partial(_imputation, study), tables[1:], label="Imputations", heavy=False)
        table = pool([table, *others], (m for each in comparisons for m in each.metrics), study.confidence)
        notes.append(
            f"Estimates are pooled over {len(tables)} imputed data sets by Rubin's rules. "
            "Figures and descriptive tables show the first set."
        )
    return partial(assemble, comparisons, table, notes, warnings)


def _comparisons(study: Study, table: Table) -> list[Comparison]:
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
    return select(study, cohort, predict_all(study, models, cohort, cohort.outcome))


def _estimates(comparisons: Sequence[Comparison]) -> pd.DataFrame:
    return pd.concat(map(estimates, comparisons), ignore_index=True)


def _imputation(study: Study, table: Table) -> pd.DataFrame:
    comparisons = _comparisons(study, table)
    for each in comparisons:
        require_plausible(each)
    return _estimates(comparisons)


def _variation(task: tuple[str, Study, Sequence[Table]]) -> Callable[..., Results]:
    name, study, tables = task
    try:
        return _run(study, tables)
    except InputError as error:
        raise InputError(*(f"in the variation {name!r}: {problem}" for problem in error.args)) from None
