"""The sections of a report that say who was studied, and how."""

from typing import Any

import pandas as pd

from riskbench.frames import records
from riskbench.model import unknown_note
from riskbench.report.figures.flow import plot_flow
from riskbench.report.figures.selection import split
from riskbench.report.lines import subgroup_lines
from riskbench.report.sections.blocks import Blocks, Plot, References, Table, Text
from riskbench.report.wording import citations, methods
from riskbench.spec.schema import HANDLING
from riskbench.study.limits import Limits
from riskbench.study.results import Results
from riskbench.study.subgroups import UNKNOWN
from riskbench.study.summary import EMPTY, Cell, Grid, Row, count_text, horizon_text, number_text, rows_at
from riskbench.study.tables.table_one import KNOWN, MEDIAN, NOT_APPLICABLE


def _whom(results: Results) -> str:
    horizon = results.longest_horizon
    return f"Of those compared{f' at {horizon_text(horizon)}' if horizon else ''}. Counts are unweighted."


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _counted(row: Any) -> Cell:
    return Cell(count_text(row.n), "" if pd.isna(row.share) else f"{100 * row.share:.1f}%")


def _quartiles(median: float, lower: float, upper: float) -> Cell:
    text = [f"{value:.3g}" if abs(value) < 1000 else f"{value:,.0f}" for value in (median, lower, upper)]
    return Cell(EMPTY) if pd.isna(median) else Cell(text[0], f"{text[1]} to {text[2]}")


def _outcome_names(results: Results) -> list[str]:
    return [_capital(outcome) for outcome in results.tables["outcomes"]["outcome"]]


def _counted_by_model(table: pd.DataFrame, column: str) -> Grid:
    rows = []
    for model, part in split(table, "model").items():
        rows += [
            Row(model or "In reading the data"),
            *(Row(text, [Cell(count_text(n))]) for text, n in zip(part[column], part["n"], strict=True)),
        ]
    return Grid(("", "People"), rows)


def flow(results: Results) -> Blocks:
    excluded = results.tables["flow"].query("step == 'left out'").fillna({"n": 0})
    by_horizon = (rows_at(excluded, each)[["reason", "n"]] for each in results.horizons)
    differs = len({tuple(rows.itertuples(index=False)) for rows in by_horizon}) > 1
    for horizon in results.horizons if differs else [None]:
        at, name = (f" at {horizon_text(horizon)}", f"flow-{horizon:g}y") if horizon else ("", "flow")
        caption = "Each row is counted under the first reason that applies to it."
        yield Plot(name, f"Who was compared{at}", plot_flow(results, horizon), caption)
    caption = "Among the eligible. One person may be counted under several models."
    yield Table(
        "Whom each model could not score", _counted_by_model(results.tables["unscored"], "reason"), caption
    )


def follow_up(results: Results) -> Blocks:
    rows = [
        Row(
            _capital(row.reason),
            [
                Cell(count_text(row.n)),
                Cell(number_text(row.person_years, 0)),
                Cell(number_text(row.mean_years, 2)),
            ],
        )
        for row in records(results.tables["follow_up"].query("subgroup == ''"))
    ]
    yield Table(
        "How follow-up ended", Grid(("", "People", "Person-years", "Mean years"), rows), _whom(results)
    )


def _subgroups(results: Results) -> Grid:
    endings = {label: records(rows) for label, rows in split(results.tables["follow_up"], "subgroup").items()}
    groups = {row.subgroup: row for row in records(results.tables["subgroups"])}
    aged = results.tables["subgroups"]["age_median"].notna().any()

    def cells(label: str) -> list[Cell]:
        row, ends = groups[label], endings.get(label, [])
        age = [_quartiles(row.age_median, row.age_lower_quartile, row.age_upper_quartile)] if aged else []
        counts = [Cell(count_text(count)) for count in [end.n for end in ends[1:]] or [row.events]]
        return [
            Cell(count_text(row.n)),
            *age,
            *(Cell(number_text(end.mean_years, 2)) for end in ends[:1]),
            *counts,
        ]

    reasons = [_capital(end.reason).replace("_", " ") for end in endings.get("", [])[1:]]
    header = [
        "",
        "People",
        *(["Age"] if aged else []),
        *(["Mean years", *reasons] if reasons else ["Events"]),
    ]
    lines = subgroup_lines(results, results.longest_horizon)
    rows = [
        Row(line.label, () if line.key is None else cells(line.key))
        for line in lines
        if line.key in (None, *groups)
    ]
    spans = [("", len(header) - len(reasons)), ("How follow-up ended", len(reasons))] if reasons else []
    return Grid(header, rows, spans)


def characteristics(results: Results) -> Blocks:
    outcomes = _outcome_names(results)
    # Models that share a development cohort share a column.
    theirs: dict[str, dict[tuple[str, str], str]] = {}
    users: dict[str, dict[str, None]] = {}
    for row in records(results.tables["development"]):
        theirs.setdefault(row.source, {})[row.characteristic, row.level] = row.value
        users.setdefault(row.source, {})[row.model] = None

    def beside(characteristic: str, level: str) -> list[Cell]:
        return [Cell(printed.get((characteristic, level), "")) for printed in theirs.values()]

    blank = [Cell()] * len(outcomes)
    rows = [
        Row(
            "People", [*(Cell(count_text(n)) for n in results.tables["outcomes"]["n"]), *beside("", "people")]
        )
    ]
    if any(cell.text for cell in beside("", "events")):
        events = count_text(results.tables["subgroups"]["events"].iloc[0])
        rows.append(Row("Events", [Cell(events), *blank[1:], *beside("", "events")]))
    for name, table in split(results.tables["characteristics"], "characteristic").items():
        ours: dict[str, list[Cell]] = {}
        for row in records(table):
            summary = row.level == MEDIAN and pd.isna(row.n)
            ours.setdefault(row.level, []).append(
                _quartiles(row.median, row.lower_quartile, row.upper_quartile) if summary else _counted(row)
            )
        if MEDIAN in ours:
            ours.pop(KNOWN, None)
        printed = [
            level for each in theirs.values() for characteristic, level in each if characteristic == name
        ]
        levels = sorted(
            dict.fromkeys([*ours, *printed]), key=lambda level: level in (NOT_APPLICABLE, UNKNOWN)
        )
        rows += [
            Row(name),
            *(Row(level, [*ours.get(level, blank), *beside(name, level)]) for level in levels),
        ]
    spans = [("", 1), ("This study", len(outcomes)), ("Development cohort", len(theirs))] if theirs else []
    sources = "".join(
        f" The cohort of {', '.join(users[source])} is as printed in {source}." for source in theirs
    )
    grid = Grid(("", *outcomes, *(", ".join(users[source]) for source in theirs)), rows, spans)
    yield Table(
        "Characteristics by outcome", grid, f"{_whom(results)} Medians are given with quartiles.{sources}"
    )
    if results.study.subgroups:
        yield Table(
            "The subgroups", _subgroups(results), f"{_whom(results)} Ages are medians, with quartiles."
        )


def missing_data(results: Results) -> Blocks:
    inputs = split(results.tables["missingness"], "input")
    complete = [name for name, rows in inputs.items() if rows["share"].iloc[0] == 0]
    absent = [name for name, rows in inputs.items() if rows["share"].iloc[0] == 1]
    gaps = (name for name in inputs if name not in (*complete, *absent))
    rows = [Row(name, [_counted(row) for row in records(inputs[name])]) for name in gaps]
    outcomes = [_capital(outcome) for outcome in results.tables["missingness"]["outcome"].unique()]
    caption = "Of the eligible, whether or not they were compared. Counts are unweighted."
    yield Table("Unknown inputs by outcome", Grid(("", *outcomes), rows), caption)
    never = "Never unknown where they apply"
    if results.study.imputations:
        never = "Complete in the imputed data, which do not show how much was unknown before"
    for words, names in ((never, complete), ("Not recorded", absent)):
        if names:
            yield Text(f"{words}: {', '.join(names)}.")
    assumed = results.tables["assumptions"]
    # The cautions beside each model's results say this already.
    assumed = assumed[~assumed["note"].isin([unknown_note(name, HANDLING["in_scope"]) for name in absent])]
    yield Table("What was assumed", _counted_by_model(assumed, "note"))


def codes(results: Results) -> Blocks:
    rows = []
    for name, part in split(results.tables["codes"], "input").items():
        column = part["column"].iloc[0]
        rows.append(Row(name if column == name else f"{name}, from the column {column}"))
        rows += [Row(row.raw, [Cell(row.mapped), Cell(count_text(row.n))]) for row in records(part)]
    yield Table("Raw against mapped codes", Grid(("In the data", "Read as", "People"), rows), _whom(results))


def withheld(results: Results) -> Blocks:
    table, rows = results.tables["withheld"], []
    kinds = sorted(set(table["what"]))
    for name, part in split(table, "table").items():
        counts = dict(zip(part["what"], map(count_text, part["count"]), strict=True))
        rows.append(Row(_capital(name.replace("_", " ")), [Cell(counts.get(kind, EMPTY)) for kind in kinds]))
    fewest = Limits.of(results.study.suppress_below).fewest
    caption = (
        f"No group of fewer than {fewest} people is described, and no curve has a step of fewer than "
        f"{fewest} events. A study with suppress_below: 0 shows everything."
    )
    yield Table("What was merged or hidden", Grid(("", *map(_capital, kinds)), rows), caption)


def how(results: Results) -> Blocks:
    yield from (Text(text, topic) for topic, text in methods(results).items())
    if cited := citations(results):
        yield References(cited)


def provenance(results: Results) -> Blocks:
    rows = []
    for item, part in split(results.tables["provenance"], "item").items():
        rows += [
            Row(_capital(item)),
            *(Row(row.name, [Cell(row.value)]) for row in records(part)),
        ]
    yield Table("Versions, seeds, hashes and how the data were read", Grid((), rows, prose=True))
