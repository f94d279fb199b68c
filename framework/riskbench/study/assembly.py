"""Turns comparisons into `Results`: every table, passed through disclosure control, and the notes on them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial

import pandas as pd

from riskbench.study.cautions import cautions, options_in_force
from riskbench.study.comparison import Comparison, at_longest_horizon
from riskbench.study.disclosure.small_groups import SmallGroups
from riskbench.study.disclosure.suppression import suppressed
from riskbench.study.disclosure.withheld import of_variations, withheld
from riskbench.study.inference import RESULT_COLUMNS
from riskbench.study.notes import SUPPRESSED, Note, censoring_method, headlines, remarks
from riskbench.study.results import Lazy, ModelSummary, Results
from riskbench.study.settings import changes_the_table
from riskbench.study.subgroups import with_unknown
from riskbench.study.summary import horizon_text, rows_at
from riskbench.study.tables import participants
from riskbench.study.tables.curve_columns import COLUMNS, WITHHELD
from riskbench.study.tables.curves import curve_tables
from riskbench.study.tables.provenance import input_files, provenance
from riskbench.study.tables.table_one import characteristics, development


def assemble(
    comparisons: Sequence[Comparison],
    table: pd.DataFrame,
    design_notes: Sequence[str] = (),
    warnings: Mapping[float | None, Sequence[Note]] = {},
    variations: Mapping[str, Results] = {},
) -> Results:
    """`table` has the estimates with nothing suppressed, and `warnings` are further headlines by horizon."""
    first = comparisons[0]
    tables = _Tables(comparisons, table.reindex(columns=list(RESULT_COLUMNS)), variations)
    metrics = [metric for each in comparisons for metric in each.metrics]
    metrics += [metric for each in variations.values() for metric in each.metrics.values()]
    makers = {name: partial(tables.shown, name) for name in tables.whole}
    return Results(
        study=first.study,
        models={name: _summary(name, first) for name in first.models},
        metrics={metric.name: metric for metric in metrics},
        tables=Lazy(makers | {WITHHELD: tables.withheld, "provenance": tables.provenance}),
        variations=variations,
        subgroups={
            each.horizon: {
                name: tuple(with_unknown(levels).counts()) for name, levels in each.subgroups.items()
            }
            for each in comparisons
        },
        censoring={each.horizon: censoring_method(each.everyone) for each in comparisons},
        design_notes=tuple(design_notes),
        outcome=first.outcome.type,
        clustered=first.outcome.cluster is not None,
        simulated=first.cohort.simulated,
        input_files=tuple(input_files(first)),
        sentences=Lazy(
            {
                "headlines": lambda: tuple(_headlines(tables, warnings)),
                "notes": lambda: (*design_notes, *_notes(tables)),
            }
        ),
    )


def _summary(name: str, comparison: Comparison) -> ModelSummary:
    prediction, model = comparison.models[name].prediction, comparison.models[name].model
    return ModelSummary(
        kind=comparison.everyone.kinds[name],
        supplied_kind=prediction.kind,
        spec=model.spec if model else None,
        options=options_in_force(model) if model else {},
        stratified=prediction.strata is not None,
        cautions=tuple(cautions(name, comparison)),
    )


class _Tables:
    """Each table as it is computed, which is `whole`, and as it may be shown."""

    def __init__(
        self, comparisons: Sequence[Comparison], results: pd.DataFrame, variations: Mapping[str, Results]
    ) -> None:
        self.comparisons, self.variations, self.limits = comparisons, variations, comparisons[0].limits
        self.curves = curves = cache(partial(_curves, comparisons))
        self.whole = whole = Lazy[pd.DataFrame](
            {
                "results": lambda: results,
                **{name: partial(lambda name: curves()[name], name) for name in COLUMNS},
                **_of_participants(comparisons),
                "variations": self._side_by_side,
            }
        )
        self.small_groups = SmallGroups(comparisons, whole)
        self._treated = Lazy[pd.DataFrame]({name: partial(self._treat, name) for name in whole})

    def shown(self, name: str) -> pd.DataFrame:
        return self._treated[name].reset_index(drop=True)

    def withheld(self) -> pd.DataFrame:
        return withheld(self.whole, self._treated, self.curves().get(WITHHELD))

    def provenance(self) -> pd.DataFrame:
        """The main analysis's, with the hashes and inferences of variations that read anything else."""
        main = self.comparisons[0]
        files = set(input_files(main))
        others = (
            each.tables["provenance"].query("item != 'seed'")
            for name, each in self.variations.items()
            if set(each.input_files) - files or changes_the_table(main.study.variations[name])
        )
        return pd.concat([provenance(main), *others]).drop_duplicates(ignore_index=True)

    @cached_property
    def _with_counts_hidden(self) -> Mapping[str, pd.DataFrame]:
        """Which counts one table may show depends on all the others."""
        return suppressed(self.comparisons, self.whole) if self.limits.hides_counts else self.whole

    def _treat(self, name: str) -> pd.DataFrame:
        if name == "variations":
            return of_variations(self.whole[name], self.limits)
        if not self.limits.fewest:
            return self.whole[name]
        return self.small_groups.treated(name, self._with_counts_hidden[name])

    def _side_by_side(self) -> pd.DataFrame:
        """The main analysis, whose `variation` is empty, and then each variation."""
        tables = {"": self.shown("results")} | {name: each.table for name, each in self.variations.items()}
        table = pd.concat([part.assign(variation=name) for name, part in tables.items()], ignore_index=True)
        return table[["variation", *RESULT_COLUMNS]].iloc[: None if self.variations else 0]


def _curves(comparisons: Sequence[Comparison]) -> dict[str, pd.DataFrame]:
    curves = [curve_tables(comparison) for comparison in comparisons]
    by_name = {name: [each[name] for each in curves] for name in curves[0]}
    return {
        name: pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)
        for name, parts in by_name.items()
    }


def _of_participants(comparisons: Sequence[Comparison]) -> dict[str, Callable[[], pd.DataFrame]]:
    longest = at_longest_horizon(comparisons)
    return {
        "flow": partial(participants.flow, comparisons),
        "unscored": partial(participants.unscored, longest),
        "outcomes": partial(participants.outcomes, longest),
        "follow_up": partial(participants.follow_up, longest),
        "subgroups": partial(participants.subgroups, longest),
        "characteristics": partial(characteristics, longest),
        "development": partial(development, longest),
        "missingness": partial(participants.missingness, longest),
        "assumptions": partial(participants.assumptions, longest),
        "codes": partial(participants.codes, longest),
    }


def _at(tables: _Tables, comparison: Comparison) -> str:
    return f"At {horizon_text(comparison.horizon)}: " if len(tables.comparisons) > 1 else ""


def _headlines(tables: _Tables, warnings: Mapping[float | None, Sequence[Note]]) -> Iterator[str]:
    """A sentence must not give away what the tables hide."""
    for each in tables.comparisons:
        for note in (*headlines(each), *warnings.get(each.horizon, ())):
            flow, results = (rows_at(tables.shown(name), each.horizon) for name in ("flow", "results"))
            hidden = flow["n"].isna().any(), results.query("subgroup == ''")["events"].isna().any()
            yield _at(tables, each) + note.sentence(*map(bool, hidden))


def _notes(tables: _Tables) -> Iterator[str]:
    limits = tables.limits
    for each in tables.comparisons:
        yield from (_at(tables, each) + note.sentence(limits.hides_counts) for note in remarks(each))
    if not limits.fewest:
        return
    few = f"fewer than {limits.fewest} people"
    if small := {label for _, label in tables.small_groups.small}:
        yield Note(f"Subgroups of {few}, which count among everyone but are not shown", len(small)).sentence()
    if limits.hides_counts:
        counted = {name: tables.shown(name) for name in tables.whole}
        counted["characteristics"] = counted["characteristics"].query("level != 'median'")
        empty = sum(int(table.filter(["n", "events"]).isna().to_numpy().sum()) for table in counted.values())
        yield (
            f"Counts from 1 to {limits.count - 1} are suppressed, with whatever would reveal them. "
            f"Counts left empty in the tables: {empty:,}."
        )
        return
    if tables.small_groups.covers:
        yield (
            "Their events can be found by subtracting the other subgroups from everyone. "
            f"To prevent that, set suppress_below to {limits.fewest}."
        )
    if hidden := int((tables.shown("results")["note"] == SUPPRESSED).sum()):
        yield Note(f"Estimates hidden because they would describe {few}", hidden).sentence()
