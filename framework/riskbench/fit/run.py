"""`riskbench.fit_model`: reads a fit file's data, fits its method, and validates it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from riskbench import registry
from riskbench.data.cohort import Cohort, load_cohort
from riskbench.data.sources import load_table
from riskbench.dataset import Dataset
from riskbench.fit.design import require_events, require_someone
from riskbench.fit.draft import Draft
from riskbench.fit.examples import snapshots
from riskbench.fit.file import FitFile, load_fit_file
from riskbench.fit.fitter import Fit, FitData
from riskbench.fit.result import FittedModel
from riskbench.fit.validation import check_validation, validate
from riskbench.model import Computed, Model, Years
from riskbench.spec.schema import Kind
from riskbench.spec.structure import structure
from riskbench.study.evaluator import Data, as_source


def fit_model(
    fit: str | Path | Mapping[str, object], data: Data | None = None, *, name: str = "fitted"
) -> FittedModel:
    """Fit or update a model. Nothing is written until the result's `write` is called.

    `fit` is the path of a fit file, or a mapping of the same shape. `data`, a DataFrame or files, replaces
    the file's own. `name` is the model's, unless the file gives one.
    """
    file = load_fit_file(fit)
    method = registry.pick(registry.fitters(), file.method, "method", file.place.at("method"))
    settings = structure(file.block("settings"), method.settings_type)
    draft = Draft.of(file, method.defaults(settings), name, extends=method.extends)
    table = load_table(file, as_source(data))
    if untyped := draft.untyped_inputs():
        draft = draft.typed_by(load_cohort(file, {}, data=table, columns=untyped))
    outline = draft.outline()
    fitter = method(settings, outline, draft.parent)
    cohort = load_cohort(file, {outline.name: outline.inputs}, data=table, columns=fitter.columns)
    if cohort.outcome is None:
        raise file.place.at("outcome").error("a fit needs an outcome")

    inputs = cohort.datasets[outline.name]
    left_out = _Anyone(outline, None, {}).predict(inputs).reasons
    require_someone(left_out)
    people = FitData(inputs, cohort.outcome, cohort, file.seed, file.time_unit)
    people = people[left_out.codes < 0] if left_out.counts() else people
    require_events(people.event)
    horizons = check_validation(file, outline.name, people) if file.validation else ()

    found = fitter.fit(people)
    model = draft.model(found)
    tables, results = {title: pd.DataFrame(rows) for title, rows in found.tables.items()}, None
    if file.validation:
        results, held_out = validate(file, fitter, draft, model, people, cohort, left_out, horizons)
        tables |= held_out
    unused = Counter(cohort.flow.excluded) + Counter(left_out.counts()) + Counter(found.left_out)
    used = cohort.flow.total - unused.total()
    counts = {
        "read": cohort.flow.total,
        **{f"left out: {why}": n for why, n in unused.items()},
        "fitted": used,
    }
    tables = {"rows": pd.DataFrame([*counts.items(), *cohort.notes.items()], columns=["rows", "n"]), **tables}
    record = _record(file, draft, found, cohort, used)
    if cohort.simulated:
        record["caveat"] = f"It was fitted to simulated data. {model.spec.caveat}".strip()
    record["examples"] = snapshots(model, people.inputs, found.horizon)
    sources = (
        *cohort.sources,
        *filter(None, [file.place.node.file]),
        *(draft.parent.files() if draft.parent else ()),
    )
    return FittedModel(draft.tree({**found.spec, **record}), tables, results, sources)


class _Anyone(Model[None]):
    """Scores all whom a spec's scope and inputs allow, and so gives the reasons for the others."""

    def compute(self, data: Dataset, horizons: Sequence[Years], kind: Kind) -> Computed:
        return Computed(np.zeros((1, len(data))))


def _record(file: FitFile, draft: Draft, found: Fit, cohort: Cohort, used: int) -> dict[str, Any]:
    return {
        "fitted": {
            "method": file.method,
            **({"parent": draft.parent.name} if draft.parent else {}),
            "data_sha256": cohort.sha256(),
            "details": {"rows": used, "rows left out": cohort.flow.total - used, **found.details},
        }
    }
