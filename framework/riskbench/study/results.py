"""What a study found."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property, partial
from html import escape

import pandas as pd
from attrs import Factory, frozen

from riskbench import registry
from riskbench.metric import Metric
from riskbench.study import describe
from riskbench.study.characteristics import characteristics, development
from riskbench.study.curves import COLUMNS
from riskbench.study.notes import Note
from riskbench.study.provenance import provenance
from riskbench.study.run import Comparison, Run
from riskbench.study.summary import by_model, horizon_text, rows_at
from riskbench.study.suppression import blanked, suppressed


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
        """`results`, the curves, the descriptive tables, `variations` and `provenance`."""
        further = {"variations": self._side_by_side, "provenance": lambda: provenance(self.runs)}
        return Tables(_makers(self.main) | further)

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
        return describe.Described.at_longest_horizon(self.main.run).comparison.horizon

    @cached_property
    def headlines(self) -> tuple[str, ...]:
        """What a reader must know before any number, such as who was excluded."""
        return self._sentences(lambda comparison: comparison.analysis.headlines)

    def _sentences(self, notes_of: Callable[[Comparison], Iterable[Note | str]]) -> tuple[str, ...]:
        run = self.main.run
        return tuple(
            (f"At {horizon_text(comparison.horizon)}: " if len(run.comparisons) > 1 else "")
            + (note if isinstance(note, str) else note.sentence(run.study.suppress_below > 1))
            for comparison in run.comparisons
            for note in notes_of(comparison)
        )

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Sentences about what was assumed, left out or suppressed."""
        notes = [*self.main.notes, *self._sentences(lambda comparison: comparison.analysis.notes)]
        if (limit := self.main.run.study.suppress_below) > 1:
            notes = [re.sub(r"(?<=: )\d[\d,]*(?=\.$)", "count suppressed", note) for note in notes]
            notes.append(
                f"Counts from 1 to {limit - 1} are suppressed, with whatever would reveal them. "
                f"Counts left empty in the tables: {self._empty_counts():,}."
            )
        return tuple(notes)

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
        table = table[["variation", *self.table.columns]].iloc[: None if self.variations else 0]
        if (limit := self.main.run.study.suppress_below) < 2 or table.empty:
            return table
        table = table[table["subgroup"] == ""].reset_index(drop=True)
        for column in ("n", "events"):
            counts = table[column].dropna().unique()
            near = [count for index, count in enumerate(counts) if any(abs(counts[:index] - count) < limit)]
            table = blanked(table, table[column].isin(near) & (table["variation"] != ""), "n", "events")
        return table

    def __reduce__(self) -> tuple[type["Results"], tuple[Findings, Mapping[str, Findings]]]:
        return Results, (self.main, self.variations)

    def __repr__(self) -> str:
        horizons = "".join(f"; {horizon_text(horizon)}" for horizon in self.horizons if horizon)
        return f"<Results of {', '.join(self.main.run.entrants)}{horizons}: see .table and .tables>"

    def _repr_html_(self) -> str:
        run, parts = self.main.run, [f"<p><b>{escape(sentence)}</b></p>" for sentence in self.headlines]
        sentences = ["These data are simulated."] * run.cohort.simulated + list(self.notes)
        sentences += [f"{name}: {caution}" for name, cautions in run.cautions.items() for caution in cautions]
        for horizon in self.horizons:
            rows = rows_at(self.table, horizon).query("subgroup == ''")
            parts.append(f"<p><b>{horizon_text(horizon)}</b></p>" if horizon else "")
            parts.append(by_model(rows, self.metrics, list(run.entrants)).frame().to_html())
        return "".join([*parts, *(f"<p>{escape(sentence)}</p>" for sentence in sentences)])


def _makers(findings: Findings) -> dict[str, Callable[[], pd.DataFrame]]:
    run = findings.run
    people = describe.Described.at_longest_horizon(run)
    curves = cache(lambda: [comparison.analysis.curves() for comparison in run.comparisons])

    def curve(name: str) -> pd.DataFrame:
        parts = [each[name] for each in curves()]
        return pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)

    makers: dict[str, Callable[[], pd.DataFrame]] = {
        "results": lambda: findings.table,
        **{name: partial(curve, name) for name in COLUMNS},
        "flow": partial(describe.flow, run),
        "unscored": partial(describe.unscored, run),
        "outcomes": partial(describe.outcomes, people),
        "follow_up": partial(describe.follow_up, people),
        "subgroups": partial(describe.subgroups, people),
        "characteristics": partial(characteristics, people),
        "development": partial(development, run),
        "missingness": partial(describe.missingness, people),
        "assumptions": partial(describe.assumptions, people),
        "codes": partial(describe.codes, people),
    }
    if run.study.suppress_below < 2:
        return makers
    # What one table may show depends on all the others.
    safe = cache(lambda: suppressed(run, Tables(makers)))
    return {name: partial(lambda name: safe()[name], name) for name in makers}
