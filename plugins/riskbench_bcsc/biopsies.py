"""The BCSC design: each woman's worst biopsy at entry, and a further entry after each worse one."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from attrs import Factory, evolve, frozen

from riskbench import DataSettings, Table
from riskbench.toolkit import Cells, Faults, FloatArray, Place, RawColumns, match_ids, read_table
from riskbench_bcsc.pathology import GRADES, Finding, Grader

DAYS_IN_YEAR = 365.25


@frozen(kw_only=True)
class Biopsy:
    """The columns of one biopsy. Without a date, it came before entry."""

    pathology: str
    date: str | None = None


@frozen(kw_only=True)
class Reported:
    column: str
    missing: tuple[str, ...] = ()

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls(column=text)


@frozen(kw_only=True)
class BiopsySettings:
    biopsies: tuple[Biopsy, ...]
    data: Path | None = None
    """A file with a row for each biopsy, under the cohort's id. Default: the columns are the cohort's own."""
    reported: Reported | None = None
    """How many biopsies each woman reported at entry, whether or not their pathology is known."""
    terms: Mapping[str, Finding] = Factory(dict)
    entry: str | None = None
    """The column of entry dates. Default: the outcome's."""
    re_enter: bool = True
    place: Place = Place()

    def __attrs_post_init__(self) -> None:
        if not self.biopsies:
            raise ValueError(
                "`biopsies` needs at least one entry, such as {date: biopsy_date, pathology: report}"
            )


@frozen
class Biopsies:
    """Adds the columns `biopsy_result`, `biopsies` and `entry_number`."""

    name: str = "bcsc-biopsies"
    settings_type: type[BiopsySettings] = BiopsySettings

    def apply(self, table: Table, settings: BiopsySettings, data_settings: DataSettings) -> Table:
        cohort, faults = RawColumns(table, data_settings.read), Faults()
        dates = data_settings.outcome.dates if data_settings.outcome else None
        entry_name = settings.entry or (dates.entry if dates else None)
        if entry_name is None and any(biopsy.date for biopsy in settings.biopsies):
            raise settings.place.error(
                "biopsies with dates need the column of entry dates; name it under `entry`"
            )
        _refuse_overriding(data_settings)
        entry = _unmapped(cohort, entry_name, data_settings) if entry_name else None
        start = entry.dates(faults) if entry else np.zeros(len(table), dtype="datetime64[D]")
        records, unmatched = _records(cohort, settings, data_settings, faults)
        reported = _reported(cohort, settings.reported, faults)
        faults.raise_any()

        days = (records["date"].to_numpy() - start[records["row"]]) / np.timedelta64(1, "D")
        entries = entries_of(records.assign(day=np.fmax(days, 0)), reported, settings.re_enter)
        rows, later = entries["row"].to_numpy(), entries["day"].to_numpy()
        changed: dict[Any, Any] = {
            "biopsy_result": pd.Categorical.from_codes(entries["grade"].to_numpy() - 1, pd.Index(GRADES[1:])),
            "biopsies": entries["count"].to_numpy(),
            "entry_number": entries.groupby("row").cumcount().to_numpy() + 1,
        }
        cluster = table.cluster
        if entry and later.any():
            if data_settings.outcome and not (dates and dates.entry == entry_name):
                raise settings.place.error(
                    "a further entry restarts follow-up, so the outcome must be `dates` "
                    f"with `entry: {entry_name}`; give it in that form, or set `re_enter: false`"
                )
            changed[entry.values.name] = start[rows] + later.astype("timedelta64[D]")
            if "age" in data_settings.inputs or ("age" in cohort and not (dates and dates.birth)):
                age = _unmapped(cohort, "age", data_settings)
                changed[age.values.name] = age.numbers(faults)[rows] + later / DAYS_IN_YEAR
                faults.raise_any()
            cluster = cluster or _id_column(cohort, data_settings)
            if cluster is None:
                cluster = "cohort_row"
                changed[cluster] = rows + 1
        repeated = table[rows]
        notes = {
            "further entries after a worse biopsy, before exclusions": len(rows) - len(table),
            "biopsies whose id is not in the cohort": unmatched,
        }
        return evolve(
            repeated,
            frame=repeated.frame.assign(**changed),
            consulted=(*table.consulted, settings.data) if settings.data else table.consulted,
            notes={**table.notes, **notes},
            cluster=cluster,
            entry_number="entry_number",
        )


def entries_of(biopsies: pd.DataFrame, reported: FloatArray, re_enter: bool) -> pd.DataFrame:
    """Each entry's `row`, `day`, worst `grade` and `count` of biopsies. Day 0 includes all earlier days."""
    days = biopsies.groupby(["row", "day"], as_index=False).agg(
        grade=("grade", "max"), count=("grade", "size")
    )
    before, after = days[days["day"] == 0], days[days["day"] > 0]
    grade, count = np.zeros(len(reported), dtype=np.int64), reported.copy()
    grade[before["row"]] = before["grade"]
    count[before["row"]] = np.fmax(count[before["row"]], before["count"])
    first = pd.DataFrame({"row": np.arange(len(reported)), "day": 0.0, "grade": grade, "count": count})
    if not re_enter:
        return first
    earlier = after.groupby("row")["grade"].cummax().groupby(after["row"]).shift(fill_value=0)
    after = after.assign(count=after.groupby("row")["count"].cumsum() + np.nan_to_num(count[after["row"]]))
    worse = after[after["grade"] > np.maximum(earlier, grade[after["row"]])]
    return pd.concat([first, worse]).sort_values("row", kind="stable")


def _id_column(cohort: RawColumns, settings: DataSettings) -> str | None:
    return None if settings.independent_rows else settings.id or ("id" if "id" in cohort else None)


def _refuse_overriding(settings: DataSettings) -> None:
    for name in ("biopsy_result", "biopsies"):
        source = settings.inputs.get(name)
        if source or name in settings.unknown:
            raise (source.place if source else settings.place.at("unknown")).error(
                f"this would replace the {name} that bcsc-biopsies makes; remove it, and name any column of "
                "reported biopsies, with its `missing` codes, under `reported`"
            )


def _records(
    cohort: RawColumns, settings: BiopsySettings, data_settings: DataSettings, faults: Faults
) -> tuple[pd.DataFrame, int]:
    """Every biopsy's `row` in the cohort, `date` and `grade`; and how many match no id in the cohort."""
    source = (
        RawColumns(read_table([settings.data], data_settings), data_settings.read)
        if settings.data
        else cohort
    )
    grader, parts = Grader(settings.terms), []
    for biopsy in settings.biopsies:
        cells = source[biopsy.pathology].labelled()
        reports = cells.labels(faults)
        grades = reports.lookup(
            (-1 if (g := grader.grade(text)) is None else g for text in reports.levels), 0
        )
        faults.add(
            cells,
            grades < 0,
            f"this wording is not understood; list it under `terms` as one of {', '.join(GRADES)}",
        )
        when = np.full(len(reports), "NaT", dtype="datetime64[D]")
        if biopsy.date:
            when = source[biopsy.date].dates(faults)
            faults.add(
                source[biopsy.date],
                source[biopsy.date].empty(when, faults) & (reports.codes >= 0),
                "a biopsy with a report needs a date",
            )
        rows = np.flatnonzero((reports.codes >= 0) | ~np.isnat(when))
        parts.append(pd.DataFrame({"row": rows, "date": when[rows], "grade": grades[rows].astype(np.int64)}))
    records = pd.concat(parts, ignore_index=True)
    if source is cohort:
        return records, 0
    name = data_settings.id or "id"
    ours, theirs = match_ids(cohort[name], source[name])
    women = pd.DataFrame({"id": ours, "row": np.arange(len(ours))})[ours >= 0]
    records = records.assign(id=theirs[records["row"].to_numpy()]).drop(columns="row")
    known = records["id"] >= 0
    if len(records) and not known.any():
        raise settings.place.at("data").error(
            f"no {name} of this file is in the cohort; ids are text, so 007 is not 7"
        )
    return records.merge(women, on="id"), int((~known).sum())


def _reported(cohort: RawColumns, reported: Reported | None, faults: Faults) -> FloatArray:
    if reported is None and "biopsies" not in cohort:
        return np.zeros(len(cohort.table))
    reported = reported or Reported(column="biopsies")
    return evolve(cohort[reported.column], missing=reported.missing).numbers(faults)


def _unmapped(cohort: RawColumns, name: str, settings: DataSettings) -> Cells:
    """The file's own column behind a name, whose value a further entry must advance."""
    if not (source := settings.inputs.get(name)):
        return cohort[name]
    if source.expression or source.codes or source.value is not None:
        raise source.place.error(
            f"{name} cannot be advanced to a further entry; map it to a plain column, or give `birth`"
        )
    cells = cohort[source.column or name]
    return evolve(cells, missing=cells.missing + source.missing)
