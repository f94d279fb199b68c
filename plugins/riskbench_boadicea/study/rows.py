"""Builds the table whose rows are people of pedigrees, with the reasons why some cannot be used."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from attrs import Factory, evolve, frozen

from riskbench import Categories, Table
from riskbench.toolkit import TEXT, BoolArray, Column, IntArray
from riskbench_boadicea.pedigree import ATTACHMENT, PLACEHOLDER, Members, any_of
from riskbench_boadicea.records.codes import Impact
from riskbench_boadicea.records.records import Records
from riskbench_boadicea.study.columns import family_history, risk_factors
from riskbench_boadicea.study.outcome import SECOND, Followed
from riskbench_boadicea.study.view import View

_EXCLUSION_DETAIL = "exclusion_detail"
_IMPUTED = {"born": "years of birth imputed", "age": "ages at last follow-up imputed"}


@frozen(eq=False, kw_only=True)
class Rows:
    records: Records
    person: IntArray
    """Each row's person in the records. A row with `NOBODY` is already among the table's exclusions."""
    view: View
    exclusions: Mapping[str, BoolArray] = Factory(dict)
    may_follow_entry: bool = False
    """Whether header values may have been recorded after entry."""
    followed: Followed | None = None
    """What the outcome follows, in a study."""

    def columns_and_members(self) -> tuple[dict[str, Any], Members]:
        recorded, person, view = self.records.pedigrees, self.person, self.view
        family = recorded.family[person]
        columns: dict[str, Any] = {"id": recorded.ids[person], "family": recorded.family_ids[family]}
        columns |= family_history(self.records, person, view) | (
            self.followed.columns if self.followed else {}
        )
        columns[_EXCLUSION_DETAIL] = view.refusals.details
        notes = {f"{what} in the family": view.in_family(people) for what, people in self.changes().items()}
        notes |= view.warnings
        if self.records.text is not None:
            headers = risk_factors(self.records, person, self.may_follow_entry)
            columns |= headers.columns
            notes |= headers.rows

        marked = recorded.default_targets()
        # A family in which nobody would be reported, because its rows are garbled, must still show its fault.
        marked[recorded.starts[:-1]] |= (recorded.count(marked) == 0) & self.records.families_with(
            Impact.FAMILY
        )
        undated = {"the year of birth is unknown": np.isnan(view.pedigrees.born[view.person])}
        reasons = self.view.refusals.reasons.otherwise(
            Categories.first_of({**self.exclusions, **undated}, len(person))
        )
        notes = {note: rows for note, rows in notes.items() if rows.any()}
        second_cancers = self.followed is None or self.followed.diseases == (SECOND,)
        return columns, Members(
            view.pedigrees, view.person, marked[person], reasons, view.refusals.details, notes, second_cancers
        )

    def added_to(self, table: Table, own_columns_win: bool = False) -> Table:
        """Where two columns share a name, the one that gives way is kept with a prefix."""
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
        exclusions = {**table.exclusions, **self.view.refusals.masks, **self.exclusions}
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
            id_scope="family",
            exclusion_detail=_EXCLUSION_DETAIL,
            disease=self.followed.disease if self.followed else None,
        )

    def changes(self) -> dict[str, BoolArray]:
        imputed, pedigrees = self.view.imputed, self.view.pedigrees
        changes = {what: imputed.people(field) for field, what in _IMPUTED.items()}
        if cancers := imputed.pedigrees.cancers:
            changes["ages at diagnosis imputed"] = imputed.people(*cancers)
        changes["values imputed beforehand"] = self.records.imputed[self.view.origin] & ~pedigrees.placeholder
        changes[PLACEHOLDER] = pedigrees.with_placeholder
        return changes | dict(self.view.omitted)


def _cells(column: Column | np.ndarray[Any, Any]) -> Any:
    if isinstance(column, Categories):
        return pd.Categorical.from_codes(column.codes, pd.Index(column.levels, dtype=TEXT))
    return pd.array(column, dtype=TEXT) if column.dtype == object else column
