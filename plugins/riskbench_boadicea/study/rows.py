"""Builds the table whose rows are people of pedigrees, with the reasons why some cannot be used."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
from attrs import Factory, evolve, frozen

from riskbench import BoolArray, Categories, Column, IntArray, Table
from riskbench_boadicea.pedigree import ATTACHMENT, Members, Sex, any_of
from riskbench_boadicea.records.codes import CODES, Gravity
from riskbench_boadicea.records.records import Records
from riskbench_boadicea.study.columns import family_history, risk_factors
from riskbench_boadicea.study.view import View

_IMPUTED = {"born": "years of birth imputed", "age": "ages at last follow-up imputed"}


@frozen(eq=False)
class Refusals:
    reasons: Categories
    details: Categories

    @property
    def masks(self) -> dict[str, BoolArray]:
        return {reason: self.reasons.codes == code for code, reason in enumerate(self.reasons.levels)}


@frozen(eq=False, kw_only=True)
class Rows:
    records: Records
    person: IntArray
    """Each row's person in the records. A row with `NOBODY` is already among the table's exclusions."""
    view: View
    refusals: Refusals
    exclusions: Mapping[str, BoolArray] = Factory(dict)
    outdated: bool = False
    """Whether header values may have been recorded after entry."""
    more_columns: Mapping[str, Column] = Factory(dict)

    def columns_and_members(self) -> tuple[dict[str, Any], Members]:
        recorded, person, view = self.records.pedigrees, self.person, self.view
        family = recorded.family[person]
        columns: dict[str, Any] = {"id": recorded.ids[person], "family": recorded.family_ids[family]}
        columns |= family_history(view) | {**self.more_columns, "exclusion_detail": self.refusals.details}
        notes = {f"{what} in the family": view.in_family(people) for what, people in self.changes().items()}
        for fault in self.records.faults.of(Gravity.DOUBT):
            rows = notes.setdefault(
                f"pedigree warning: {CODES[fault.code].meaning}", np.zeros(len(person), bool)
            )
            rows |= np.isin(family, recorded.family[fault.people], kind="table")
        if self.records.text is not None:
            headers = risk_factors(self.records, person, self.outdated)
            columns |= headers.columns
            notes |= headers.rows

        unmarked = (recorded.count(recorded.target) == 0)[recorded.family]
        marked = recorded.target | (unmarked & (recorded.sex == Sex.FEMALE))
        # A family in which nobody would be reported, because its rows are garbled, must still show its fault.
        marked[recorded.starts[:-1]] |= (recorded.count(marked) == 0) & self.records.families_with(
            Gravity.FAMILY
        )
        undated = {"the year of birth is unknown": np.isnan(view.pedigrees.born[view.person])}
        reasons = self.refusals.reasons.otherwise(
            Categories.first_of({**self.exclusions, **undated}, len(person))
        )
        notes = {note: rows for note, rows in notes.items() if rows.any()}
        return columns, Members(
            view.pedigrees, view.person, marked[person], reasons, self.refusals.details, notes
        )

    def added_to(self, table: Table, own_columns_win: bool = False) -> Table:
        """Where the table has a column of the same name, the loser is kept with a prefix."""
        columns, members = self.columns_and_members()
        added = pd.DataFrame(
            {name: _cells(column) for name, column in columns.items()}, index=table.frame.index
        )
        frame, own = table.frame, {str(name).strip().lower(): name for name in table.frame.columns}
        shared = [name for name in columns if name in own]
        if own_columns_win:
            added = added.rename(columns={name: f"pedigree_{name}" for name in shared})
        else:
            frame = frame.rename(columns={own[name]: f"recorded_{name}" for name in shared})
        exclusions = {**table.exclusions, **self.refusals.masks, **self.exclusions}
        used = ~any_of(exclusions.values(), len(table))
        counts = {
            f"people with {what}": self.view.count(people, used) for what, people in self.changes().items()
        }
        return evolve(
            table,
            frame=pd.concat([frame, added], axis=1),
            attachments={**table.attachments, ATTACHMENT: members},
            exclusions={reason: rows for reason, rows in exclusions.items() if rows.any()},
            notes={**table.notes, **{note: count for note, count in counts.items() if count}},
            cluster="family",
        )

    def changes(self) -> dict[str, BoolArray]:
        imputed = self.view.imputed
        changes = {what: imputed.people(field) for field, what in _IMPUTED.items()}
        if cancers := imputed.pedigrees.cancers:
            changes["ages at diagnosis imputed"] = imputed.people(*cancers)
        return changes | dict(self.view.hidden)


def refusals_of(records: Records, person: IntArray, excused: Collection[str] = ()) -> Refusals:
    """Each row's first error, but for the `excused` codes: its family's or, for a target, her own."""
    pedigrees, meanings, details = records.pedigrees, list[str](), list[str]()
    codes = np.full(len(pedigrees), -1)
    for gravity, unit in ((Gravity.TARGET, np.arange(len(pedigrees))), (Gravity.FAMILY, pedigrees.family)):
        chosen = np.full(len(pedigrees), -1)
        for fault in records.faults.of(gravity):
            units, first = np.unique(unit[fault.people], return_index=True)
            new = (chosen[units] < 0) & (fault.code not in excused)
            chosen[units[new]] = len(details) + np.arange(np.count_nonzero(new))
            details += [records.describe(fault, at) for at in fault.people[first[new]]]
            meanings += [f"pedigree error: {CODES[fault.code].meaning}"] * int(np.count_nonzero(new))
        codes = np.where(chosen[unit] >= 0, chosen[unit], codes)
    codes = np.append(codes, -1)[person]
    return Refusals(*(Categories.of([*labels, None])[codes] for labels in (meanings, details)))


def _cells(column: Column | np.ndarray[Any, Any]) -> Any:
    if isinstance(column, Categories):
        return pd.Categorical.from_codes(column.codes, pd.Index(column.levels, dtype="str"))
    return pd.array(column, dtype="str") if column.dtype == object else column
