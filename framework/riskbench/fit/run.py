"""`riskbench.fit_model`: reads a fit file's data, fits its method, and validates it."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from attrs import evolve

from riskbench import registry
from riskbench.columns import Categories
from riskbench.config.structure import structure
from riskbench.data.cohort import Cohort
from riskbench.data.load import load_cohort
from riskbench.data.sources import Data, as_source, load_table
from riskbench.dataset import Dataset
from riskbench.fit.cross_validation import check_validation, validate
from riskbench.fit.draft import Draft
from riskbench.fit.fitter import Fit, FitData, Fitter
from riskbench.fit.methods.updating import Updater
from riskbench.fit.result import FittedModel
from riskbench.fit.settings import FitFile, load_fit_file
from riskbench.fit.snapshots import CANDIDATES, snapshots
from riskbench.fit.terms import require_someone
from riskbench.model import Computed, Model, Years
from riskbench.spec.schema import Kind, Spec
from riskbench.spec.tables import tables_under
from riskbench.stats.regression.blas import one_blas_thread
from riskbench.stats.regression.design import require_events
from riskbench.study.limits import Limits
from riskbench.study.optimism import FINGERPRINT, fingerprint
from riskbench.study.predictions import require_same_disease
from riskbench.testing.sampling import random_people


@one_blas_thread()
def fit_model(
    fit: str | Path | Mapping[str, object], data: Data | None = None, *, name: str = "fitted"
) -> FittedModel:
    """Fit or update a model.

    Args:
        fit: The path of a fit file, or a mapping of the same shape.
        data: A DataFrame, a frame with the Arrow interface, or paths, in place of the file's own data.
        name: The model's name, unless the file gives one.

    Returns:
        The fitted model. Nothing is written until its `write` is called.

    Raises:
        InputError: For a fit file or data that cannot be used.
    """
    file = load_fit_file(fit)
    method: type[Fitter[Any]] = registry.pick(
        registry.fitters(), file.method, "method", file.place.at("method")
    )
    settings = structure(file.block("settings"), method.settings_type)
    draft = Draft.of(file, method.defaults(settings), name, extends=method.extends)
    table = cache(lambda: load_table(file, as_source(data)))
    if untyped := draft.untyped_inputs():
        draft = draft.typed_by(load_cohort(file, {}, data=table(), columns=untyped))
    fitter = method(settings, draft.outline(), draft.parent)
    given = fitter.without_cohort()
    if given and not file.validation:
        return _from_settings(file, draft, given)

    outline = fitter.outline
    cohort = load_cohort(file, {outline.name: outline.inputs}, data=table(), columns=fitter.columns)
    if draft.parent:
        outcomes = fitter.model.outcomes if isinstance(fitter, Updater) else (outline.outcome,)
        require_same_disease(draft.parent.name, outcomes, cohort, file.place.at("parent"))
    people, excluded = _in_scope(file, outline, cohort)
    horizons = check_validation(file, outline.name, people) if file.validation else ()
    found = given or fitter.fit(people)
    fitted = (
        _from_settings(file, draft, given) if given else _from_cohort(file, draft, found, cohort, excluded)
    )
    fitted = evolve(fitted, sources=(*fitted.sources, *cohort.sources))
    if not file.validation:
        return fitted
    results, tables = validate(file, fitter, draft, draft.model(found), people, cohort, excluded, horizons)
    return evolve(fitted, tables={**fitted.tables, **tables}, validation=results)


def _in_scope(file: FitFile, outline: Spec, cohort: Cohort) -> tuple[FitData, Categories]:
    """Those whom the spec will be able to score, and the reason for each of the others."""
    if cohort.outcome is None:
        raise file.place.at("outcome").error("a fit needs an outcome")
    inputs = cohort.datasets[outline.name]
    excluded = _ScopeOnly(outline, None, {}).predict(inputs).reasons
    require_someone(excluded)
    fewest = Limits.of(file.suppress_below).fewest
    people = FitData(inputs, cohort.outcome, cohort, file.seed, file.time_unit, fewest=fewest)
    people = people[excluded.codes < 0] if excluded.counts() else people
    require_events(people.event)
    return people, excluded


class _ScopeOnly(Model[None]):
    """Scores all whom a spec's scope and inputs allow, and so gives the reasons for the others."""

    def compute(self, data: Dataset, horizons: Sequence[Years], kind: Kind) -> Computed:
        return Computed(np.zeros((1, len(data))))


def _from_cohort(
    file: FitFile, draft: Draft, found: Fit, cohort: Cohort, excluded: Categories
) -> FittedModel:
    model, total = draft.model(found), cohort.flow.total
    inputs = cohort.datasets[model.spec.name]
    unused = Counter(cohort.flow.excluded) + Counter(excluded.counts()) + Counter(found.left_out)
    used = total - unused.total()
    counts = {"read": total, **{f"left out: {why}": n for why, n in unused.items()}, "fitted": used}
    rows = [{"rows": label, "n": n} for label, n in (counts | dict(cohort.notes)).items()]
    details = {"rows": str(used), "rows left out": str(total - used), **found.details}
    spec = dict(found.spec)
    if cohort.simulated:
        spec["caveat"] = f"It was fitted to simulated data. {model.spec.caveat}".strip()
    found = evolve(
        found,
        spec=spec,
        tables={"rows": rows, **found.tables},
        details=details | {FINGERPRINT: fingerprint(model.spec, inputs, cohort)},
    )
    examples = snapshots(model, inputs[excluded.codes < 0], found.horizon)
    return _recorded(file, draft, found, cohort.sha256(), examples)


def _from_settings(file: FitFile, draft: Draft, found: Fit) -> FittedModel:
    """The data of such a fit are its settings and their tables."""
    model, settings = draft.model(found), file.block("settings")
    digest = hashlib.sha256(repr(settings.node.plain()).encode())
    for table in tables_under(settings):
        digest.update(table.path.read_bytes())
    examples = snapshots(model, random_people(model, CANDIDATES, seed=1), found.horizon)
    return _recorded(file, draft, found, digest.hexdigest(), examples)


def _recorded(file: FitFile, draft: Draft, found: Fit, sha256: str, examples: object) -> FittedModel:
    parent = {"parent": draft.parent.name} if draft.parent else {}
    record = {"method": file.method, **parent, "data_sha256": sha256, "details": found.details}
    return FittedModel(
        draft.tree({**found.spec, "fitted": record, "examples": examples}),
        {name: pd.DataFrame(rows) for name, rows in found.tables.items() if len(rows)},
        None,
        (*filter(None, [file.place.node.file]), *(draft.parent.files() if draft.parent else ())),
    )
