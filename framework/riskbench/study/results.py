"""What a study found."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property, partial
from html import escape

import pandas as pd
from attrs import Factory, frozen

from riskbench import registry
from riskbench.metric import Metric
from riskbench.study.disclosure.small_groups import SmallGroups
from riskbench.study.disclosure.suppression import suppressed
from riskbench.study.disclosure.withheld import of_variations, withheld
from riskbench.study.notes import SUPPRESSED, Note
from riskbench.study.selection import Comparison, Run
from riskbench.study.summary import by_model, horizon_text, rows_at
from riskbench.study.tables import participants
from riskbench.study.tables.curve_columns import COLUMNS, WITHHELD
from riskbench.study.tables.provenance import provenance
from riskbench.study.tables.table_one import characteristics, development


@frozen(eq=False)
class Findings:
    """The main analysis, or one variation of it."""

    run: Run
    table: pd.DataFrame
    """Every horizon's rows, pooled over imputations if there are any. Nothing is suppressed here."""
    notes: tuple[str, ...] = ()


@frozen(eq=False, repr=False)
class Tables(Mapping[str, pd.DataFrame]):
    """Tidy tables by name, each made when it is first asked for."""

    _makers: Mapping[str, Callable[[], pd.DataFrame]]
    _made: dict[str, pd.DataFrame] = Factory(dict)

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._made:
            self._made[name] = self._makers[name]()
        return self._made[name]

    def __contains__(self, name: object) -> bool:
        return name in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)

    def __repr__(self) -> str:
        return f"<Tables: {', '.join(self)}>"


@frozen(eq=False, repr=False)
class Results:
    main: Findings
    variations: Mapping[str, Findings]

    @property
    def table(self) -> pd.DataFrame:
        """The rows of results.csv."""
        return self.tables["results"]

    @cached_property
    def tables(self) -> Tables:
        """`results`, the curves, the descriptive tables, `variations`, `withheld` and `provenance`."""
        shown = {
            name: partial(lambda name: self._shown[name].reset_index(drop=True), name) for name in self._shown
        }
        further = {
            WITHHELD: lambda: withheld(self._whole, self._shown, self._curves.get(WITHHELD)),
            "provenance": lambda: provenance(self.runs),
        }
        return Tables(shown | further)

    @cached_property
    def _curves(self) -> dict[str, pd.DataFrame]:
        run = self.main.run
        curves = [comparison.analysis.curves(run.study.limits) for comparison in run.comparisons]
        by_name = {name: [each[name] for each in curves] for name in curves[0]}
        return {
            name: pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)
            for name, parts in by_name.items()
        }

    @cached_property
    def _whole(self) -> Tables:
        """With nothing hidden, though the curves' steps are already merged."""
        curves = {name: partial(lambda name: self._curves[name], name) for name in COLUMNS}
        others = {**_descriptions(self.main.run), "variations": self._side_by_side}
        return Tables({"results": lambda: self.main.table, **curves, **others})

    @cached_property
    def _small_groups(self) -> SmallGroups:
        return SmallGroups(self.main.run, self._whole)

    @cached_property
    def _shown(self) -> Tables:
        run, whole, limits = self.main.run, self._whole, self.main.run.study.limits
        # Which counts one table may show depends on all the others.
        counted = cache(lambda: suppressed(run, whole) if limits.hides_counts else whole)

        def shown(name: str) -> pd.DataFrame:
            if name == "variations":
                return of_variations(whole[name], limits)
            return self._small_groups.treated(name, counted()[name]) if limits.fewest else whole[name]

        return Tables({name: partial(shown, name) for name in whole})

    def variation(self, name: str) -> "Results":
        """One variation as results of its own, with all its tables."""
        return Results(registry.pick(self.variations, name, "variation"), {})

    @property
    def runs(self) -> list[Run]:
        return [findings.run for findings in (self.main, *self.variations.values())]

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        """Those of the study and its variations, by name."""
        analyses = (comparison.analysis for run in self.runs for comparison in run.comparisons)
        return {metric.name: metric for analysis in analyses for metric in analysis.metrics}

    @property
    def horizons(self) -> list[float | None]:
        return [comparison.horizon for comparison in self.main.run.comparisons]

    def comparison(self, horizon: float | None) -> Comparison:
        return self.main.run.comparisons[self.horizons.index(horizon)]

    @property
    def longest_horizon(self) -> float | None:
        """The descriptive tables are of the people compared at this one."""
        return participants.Described.at_longest_horizon(self.main.run).comparison.horizon

    @cached_property
    def headlines(self) -> tuple[str, ...]:
        """What a reader must know before any number, such as who was excluded."""
        return tuple(
            self._at(each)
            + note.sentence(self._hides(each, "flow", "n"), self._hides(each, "results", "events"))
            for each in self.main.run.comparisons
            for note in each.analysis.headlines
        )

    def _at(self, comparison: Comparison) -> str:
        return f"At {horizon_text(comparison.horizon)}: " if len(self.horizons) > 1 else ""

    def _hides(self, comparison: Comparison, table: str, column: str) -> bool:
        """Whether a table hides any such count of everyone, which a sentence must then not give away."""
        rows = rows_at(self.tables[table], comparison.horizon)
        return bool((rows.query("subgroup == ''") if "subgroup" in rows else rows)[column].isna().any())

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Sentences about what was assumed, left out or suppressed."""
        notes, limits = list(self.main.notes), self.main.run.study.limits
        for each in self.main.run.comparisons:
            notes += [self._at(each) + note.sentence(limits.hides_counts) for note in each.analysis.notes]
        notes += self._small_group_notes() if limits.fewest else ()
        if limits.hides_counts:
            notes.append(
                f"Counts from 1 to {limits.count - 1} are suppressed, with whatever would reveal them. "
                f"Counts left empty in the tables: {self._empty_counts():,}."
            )
        return tuple(notes)

    def _small_group_notes(self) -> Iterator[str]:
        groups, limits = self._small_groups, self.main.run.study.limits
        few = f"fewer than {limits.fewest} people"
        if small := {label for _, label in groups.small}:
            yield Note(
                f"Subgroups of {few}, which count among everyone but are not shown", len(small)
            ).sentence()
        if limits.hides_counts:
            return
        if groups.covers:
            yield (
                "Their events can be found by subtracting the other subgroups from everyone. "
                f"To prevent that, set suppress_below to {limits.fewest}."
            )
        if hidden := int((self.table["note"] == SUPPRESSED).sum()):
            yield Note(f"Estimates hidden because they would describe {few}", hidden).sentence()

    def _empty_counts(self) -> int:
        counted = {
            **self.tables,
            "characteristics": self.tables["characteristics"].query("level != 'median'"),
        }
        return sum(int(table.filter(["n", "events"]).isna().to_numpy().sum()) for table in counted.values())

    def _side_by_side(self) -> pd.DataFrame:
        """The main analysis, whose `variation` is empty, and then each variation."""
        tables = {"": self.table} | {name: self.variation(name).table for name in self.variations}
        table = pd.concat([part.assign(variation=name) for name, part in tables.items()], ignore_index=True)
        return table[["variation", *self.table.columns]].iloc[: None if self.variations else 0]

    def __reduce__(self) -> tuple[type["Results"], tuple[Findings, Mapping[str, Findings]]]:
        return Results, (self.main, self.variations)

    def __repr__(self) -> str:
        horizons = "".join(f"; {horizon_text(horizon)}" for horizon in self.horizons if horizon)
        return f"<Results of {', '.join(self.main.run.entrants)}{horizons}: see .table and .tables>"

    def _repr_html_(self) -> str:
        run, parts = self.main.run, [f"<p><b>{escape(sentence)}</b></p>" for sentence in self.headlines]
        sentences = ["These data are simulated.", *self.notes] if run.cohort.simulated else [*self.notes]
        sentences += [f"{name}: {caution}" for name, cautions in run.cautions.items() for caution in cautions]
        for horizon in self.horizons:
            rows = rows_at(self.table, horizon).query("subgroup == ''")
            parts.append(f"<p><b>{horizon_text(horizon)}</b></p>" if horizon else "")
            parts.append(by_model(rows, self.metrics, list(run.entrants)).frame().to_html())
        return "".join([*parts, *(f"<p>{escape(sentence)}</p>" for sentence in sentences)])


def _descriptions(run: Run) -> dict[str, Callable[[], pd.DataFrame]]:
    people = participants.Described.at_longest_horizon(run)
    return {
        "flow": partial(participants.flow, run),
        "unscored": partial(participants.unscored, run),
        "outcomes": partial(participants.outcomes, people),
        "follow_up": partial(participants.follow_up, people),
        "subgroups": partial(participants.subgroups, people),
        "characteristics": partial(characteristics, people),
        "development": partial(development, run),
        "missingness": partial(participants.missingness, people),
        "assumptions": partial(participants.assumptions, people),
        "codes": partial(participants.codes, people),
    }
