"""`riskbench.predict`: one model's prediction for each row of a table."""

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd
from attrs import evolve, frozen

from riskbench.columns import BoolArray, Categories, FloatArray
from riskbench.config.printed import parse_number
from riskbench.config.structure import structure
from riskbench.config.times import MAX_HORIZON
from riskbench.config.tree import read_yaml, tree_of
from riskbench.data.cohort import Cohort
from riskbench.data.load import load_cohort
from riskbench.data.settings import DataSettings
from riskbench.data.sources import Data
from riskbench.dataset import Dataset
from riskbench.engines.loading import as_model
from riskbench.errors import InputError
from riskbench.frames import TEXT
from riskbench.model import Model, Prediction, Years, unknown_note
from riskbench.parsing.spelling import cell_text
from riskbench.spec.schema import TIMED, Kind, Spec

DEFAULT_HORIZON = 5
TERM_PREFIX = "term_"


@frozen(eq=False)
class Predictions:
    """The table that `predict` returns, with what the command line says about it."""

    frame: pd.DataFrame
    id_columns: tuple[str, ...]
    people: Dataset
    sources: Sequence[Path]
    scored: int
    """The rows with a prediction for at least one horizon."""
    reasons: Mapping[str, int]
    notes: Mapping[str, int]


def predict(
    model: str | Path | Spec | Model[Any],
    data: Data,
    horizons: float | str | Sequence[float | str] | None = None,
    *,
    from_age: float | None = None,
    to_age: float | None = None,
    mapping: str | Path | Mapping[str, object] | None = None,
    options: Mapping[str, object] | None = None,
    kind: Kind | None = None,
    explain: bool = False,
) -> pd.DataFrame:
    """Score each row of a table with one model.

    Args:
        model: A model's name, the path of its spec, a `Spec` or a `Model`.
        data: A pandas DataFrame, a frame with the Arrow interface, or the paths of files or folders.
        horizons: One or more numbers of years, or names of columns that hold each person's years.
            Default: 5, unless `to_age` is given or the model has no horizon.
        from_age: Start everyone's risk at this age, in place of their own.
        to_age: Give the risk up to this age.
        mapping: A map file, or a mapping with its keys, for the data's own names and codes.
        options: Values for the model's options.
        kind: `absolute` or `net`. Default: the kind that was published.
        explain: Whether to add a column `term_NAME` for each of the model's terms.

    Returns:
        One row for each input row, in order, with a DataFrame's own index. The columns are `id`, one for
        each horizon (such as `risk_5`) or else one named after the kind, any further outputs, the `reason`
        why a row has no prediction, and a `note`.

    Raises:
        InputError: If the model, the data or an argument cannot be used, or nobody can be scored.
    """
    chosen = [] if horizons is None else np.array(horizons, dtype=object).ravel().tolist()
    frame = predictions(
        as_model(model, options), data, chosen, from_age, to_age, mapping, kind, explain
    ).frame
    if isinstance(data, pd.DataFrame) and len(data) == len(frame):
        # So that a column can be assigned back. An index named id would clash with that column.
        frame.index = data.index.set_names([None if name in frame else name for name in data.index.names])
    return frame


def predictions(
    model: Model[Any],
    data: Data,
    horizons: Sequence[float | str],
    from_age: float | None,
    to_age: float | None,
    mapping: str | Path | Mapping[str, object] | None,
    kind: Kind | None,
    explain: bool,
) -> Predictions:
    spec = model.spec
    if (from_age is not None or to_age is not None) and "age" not in spec.inputs:
        raise InputError(f"{spec.name} has no input `age`, so it cannot run from or to an age")
    if spec.kind not in TIMED and (horizons or to_age is not None):
        raise InputError(f"{spec.name} gives a {spec.kind}, which has no horizon; leave the horizon out")
    if spec.kind in TIMED and not horizons and to_age is None:
        horizons = [DEFAULT_HORIZON]
    spans = [_years_or_column(horizon) for horizon in horizons]
    tree = read_yaml(Path(mapping)) if isinstance(mapping, str | Path) else tree_of(mapping or {})
    settings, inputs = structure(tree, DataSettings), dict(spec.inputs)
    if from_age is not None:
        inputs["age"] = evolve(inputs["age"], optional=True)
    cohort = load_cohort(
        settings,
        {"": inputs},
        data=data,
        columns=[span for span in spans if isinstance(span, str)],
        keep_excluded=True,
    )
    if not (subjects := model.subjects(cohort.datasets[""])).all():
        cohort = cohort[subjects]
    people = cohort.datasets[""]
    if from_age is not None:
        people = people.with_columns({"age": np.full(len(people), float(from_age))})

    years: dict[str, Years] = {
        f"risk_{cell_text(span)}": _own_years(cohort, span, settings) if isinstance(span, str) else span
        for span in spans
    }
    if to_age is not None:
        years[f"risk_to_{to_age:g}"] = to_age - people.numbers("age")
    prediction = model.predict(people, list(years.values()), kind, excluded=cohort.excluded)
    if (details := cohort.exclusion_details()) is not None:
        prediction = evolve(prediction, details=details.otherwise(prediction.details or details))
    if not any(np.isfinite(values).any() for values in (prediction.values, *prediction.extras.values())):
        why = _reason_texts(prediction).counts()
        listed = "".join(f"\n  {count:,}: {reason}" for reason, count in list(why.items())[:20])
        raise InputError(f"{spec.name} could score nobody{listed}")

    columns: dict[str, Any] = {"id": cohort.ids(), **cohort.id_scope()}
    id_columns = tuple(columns)
    columns |= dict(zip(years or [prediction.kind], prediction.values, strict=True)) | dict(prediction.extras)
    if prediction.strata is not None:
        columns["stratum"] = _text(prediction.strata)
    if explain:
        columns |= _terms(model, people, np.any(np.isfinite(prediction.values), axis=0))
    columns["reason"] = _text(_reason_texts(prediction))
    columns["note"] = _text(_joined_notes(prediction.notes, model.spec, len(people)))
    notes = {note: int(np.count_nonzero(rows)) for note, rows in prediction.notes.items()}
    return Predictions(
        pd.DataFrame(columns, copy=False),
        id_columns,
        people,
        cohort.sources,
        int(np.isfinite(prediction.values).any(axis=0).sum()),
        prediction.reasons.counts(),
        {**cohort.notes, **notes},
    )


def is_predictions_csv(content: bytes) -> bool:
    """Whether a file has exactly the layout that `predict` writes. Used where no checksum was kept.

    A spreadsheet's line endings, or a column or a remark that the user has added, make it the user's file.
    """
    header = content[: content.find(b"\n")]
    if not (header.startswith(b"id,") and header.endswith(b",reason,note") and content.endswith(b"\n")):
        return False
    try:
        names, *rows = csv.reader(io.StringIO(content.decode()))
        first = next(
            at for at, name in enumerate(names) if name.partition("_")[0] in ("risk", *get_args(Kind))
        )
        numbers = [at for at in range(first, len(names) - 2) if names[at] != "stratum"]
        # Each row has a number or the reason why it has none.
        return first <= 2 and all(
            len(row) == len(names) and bool([float(row[index]) for index in numbers if row[index]] or row[-2])
            for row in rows
        )
    except (ValueError, StopIteration, csv.Error):
        return False


def _years_or_column(horizon: float | str) -> float | str:
    """A number of years, or else the name of a column."""
    try:
        years = parse_number(str(horizon))
    except ValueError:
        return str(horizon)
    if not 0 <= years <= MAX_HORIZON:
        raise InputError(f"found the horizon {horizon}, expected years from 0 to {MAX_HORIZON}")
    return years


def _own_years(cohort: Cohort, column: str, settings: DataSettings) -> FloatArray:
    years = cohort.numbers(column)
    in_other_unit = settings.time_unit != "years" and column not in settings.inputs
    if in_other_unit or (years > MAX_HORIZON).any():
        raise InputError(
            f"the column {column} is a horizon, so it must hold years up to {MAX_HORIZON} whatever "
            "`time_unit` says; derive one with --map, "
            f"as in `inputs: {{years: {{expression: {column} / 365.25}}}}`"
        )
    return years


def _terms(model: Model[Any], people: Dataset, scored: BoolArray) -> dict[str, Any]:
    terms = {}
    for name, values in model.explain(people[scored]).items():
        terms[TERM_PREFIX + name] = column = np.full(len(people), np.nan)
        column[scored] = values
    return terms


def _reason_texts(prediction: Prediction) -> Categories:
    if prediction.details is None:
        return prediction.reasons
    return _joined([prediction.reasons, prediction.details], ": ")


def _joined_notes(notes: Mapping[str, BoolArray], spec: Spec, size: int) -> Categories:
    """The model's own notes come first, then one for all the unknown inputs that are handled alike."""
    inputs = {unknown_note(name, declared.handling): name for name, declared in spec.inputs.items()}
    parts: list[Categories] = []
    by_handling: dict[str, list[Categories]] = {}
    for note, rows in notes.items():
        marks = by_handling.setdefault(spec.inputs[inputs[note]].handling, []) if note in inputs else parts
        marks.append(Categories(rows.astype(np.int8) - 1, (inputs.get(note, note),)))
    for handling, marks in by_handling.items():
        names = _joined(marks, ", ")
        parts.append(
            evolve(names, levels=tuple(text and unknown_note(text, handling) for text in names.levels))
        )
    return _joined(parts, "; ") if parts else Categories(np.full(size, -1), ())


def _joined(parts: Sequence[Categories], separator: str) -> Categories:
    """Each row's known labels as one text, built once for each combination."""
    codes, texts = np.zeros(len(parts[0]), dtype=np.intp), [""]
    for part in parts:
        labels = ("", *part.levels)
        codes, present = pd.factorize(codes * len(labels) + part.codes + 1)
        pairs = ((texts[code // len(labels)], labels[code % len(labels)]) for code in present)
        texts = [separator.join(filter(None, pair)) for pair in pairs]
    return Categories(codes, tuple(texts))


def _text(labels: Categories) -> Any:
    return pd.array([*labels.levels, ""], dtype=TEXT).take(labels.codes)
