"""What a study found, as aggregates."""

from collections.abc import Callable, Iterator, Mapping
from html import escape
from pathlib import Path
from typing import TypeVar

import pandas as pd
from attrs import frozen

from riskbench import registry
from riskbench.dataset import OutcomeType
from riskbench.metric import Metric
from riskbench.spec.schema import Kind, Spec
from riskbench.study.settings import Study
from riskbench.study.summary import by_model, horizon_text, rows_at

Value = TypeVar("Value")


class Lazy(Mapping[str, Value]):
    """Values by name, each made when it is first asked for.

    A maker is then dropped, with the rows that it held. Pickling makes every value, so that no row is saved.
    """

    def __init__(self, makers: Mapping[str, Callable[[], Value]]) -> None:
        self._names, self._makers = tuple(makers), dict(makers)
        self._made: dict[str, Value] = {}

    def __getitem__(self, name: str) -> Value:
        if make := self._makers.get(name):
            self._made[name] = make()
            self._makers.pop(name, None)
        return self._made[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __reduce__(self) -> tuple[object, ...]:
        return dict, (dict(self),)

    def __repr__(self) -> str:
        return f"<{', '.join(self)}>"


@frozen(kw_only=True)
class ModelSummary:
    """One of a study's models, as it was used.

    Attributes:
        kind: The kind of prediction that was evaluated.
        supplied_kind: The kind that the model gave, before any `intercepts` made a score a probability.
        spec: Its spec, or None for a column of predictions.
        options: The options in force.
        stratified: Whether its predictions can be compared only within strata of its own.
        cautions: Sentences that belong beside its results.
    """

    kind: Kind
    supplied_kind: Kind
    spec: Spec | None
    options: Mapping[str, str]
    stratified: bool
    cautions: tuple[str, ...]


@frozen(eq=False, repr=False, kw_only=True)
class Results:
    """What `evaluate` returns. Every table is an aggregate, with small groups already suppressed.

    Tables are computed when first asked for, and the people's rows are kept only until then. A pickled
    copy holds no rows.

    Attributes:
        study: The study that was run.
        models: Each model, under its name in the study.
        metrics: The metrics of the study and its variations, by name.
        tables: DataFrames by name: `results`, the curves, the tables of participants, `variations`,
            `withheld` and `provenance`.
        variations: Each variation, as results of its own.
        subgroups: By horizon, and then by column, the levels that were analysed.
        censoring: By horizon, a sentence on how censoring was allowed for.
        design_notes: Sentences on pooling over imputations, or on internal validation.
        outcome: `binary`, `censored` or `competing`.
        clustered: Whether standard errors are cluster-robust.
        simulated: Whether the data are simulated.
        input_files: The files that were read, which are never written over.
    """

    study: Study
    models: Mapping[str, ModelSummary]
    metrics: Mapping[str, Metric]
    tables: Mapping[str, pd.DataFrame]
    variations: Mapping[str, "Results"]
    subgroups: Mapping[float | None, Mapping[str, tuple[str, ...]]]
    censoring: Mapping[float | None, str]
    design_notes: tuple[str, ...]
    outcome: OutcomeType
    clustered: bool
    simulated: bool
    input_files: tuple[Path, ...]
    _sentences: Mapping[str, tuple[str, ...]]

    @property
    def table(self) -> pd.DataFrame:
        """The rows of results.csv."""
        return self.tables["results"]

    @property
    def horizons(self) -> list[float | None]:
        """In years. A binary outcome without a horizon has `[None]`."""
        return list(self.subgroups)

    @property
    def longest_horizon(self) -> float | None:
        """The tables of participants are of the people compared at this one."""
        return max(self.horizons, key=lambda horizon: horizon or 0)

    @property
    def headlines(self) -> tuple[str, ...]:
        """What a reader must know before any number, such as who was excluded."""
        return self._sentences["headlines"]

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences about what was assumed, excluded or suppressed."""
        return self._sentences["notes"]

    @property
    def analyses(self) -> list["Results"]:
        """The main analysis, and then each variation."""
        return [self, *self.variations.values()]

    def variation(self, name: str) -> "Results":
        """One variation's results.

        Args:
            name: Its name under the study's `variations`.

        Returns:
            Results of its own, with all its tables.
        """
        return registry.pick(self.variations, name, "variation")

    def __repr__(self) -> str:
        horizons = "".join(f"; {horizon_text(horizon)}" for horizon in self.horizons if horizon)
        return f"<Results of {', '.join(self.models)}{horizons}: see .table and .tables>"

    def _repr_html_(self) -> str:
        parts = [f"<p><b>{escape(sentence)}</b></p>" for sentence in self.headlines]
        sentences = ["These data are simulated.", *self.notes] if self.simulated else [*self.notes]
        sentences += [
            f"{name}: {caution}" for name, model in self.models.items() for caution in model.cautions
        ]
        for horizon in self.horizons:
            rows = rows_at(self.table, horizon).query("subgroup == ''")
            parts.append(f"<p><b>{horizon_text(horizon)}</b></p>" if horizon else "")
            parts.append(by_model(rows, self.metrics, list(self.models)).frame().to_html())
        return "".join([*parts, *(f"<p>{escape(sentence)}</p>" for sentence in sentences)])
