"""Raw rows, as a reader gives them and a preparation reshapes them."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import Factory, evolve, frozen

if TYPE_CHECKING:
    from pandas import DataFrame

    from riskbench.columns import BoolArray, IntArray, Rows
    from riskbench.dataset import Attachment


@frozen
class Inferred:
    """Something about a file that its contents settled, as the key of `read` that would have said it."""

    file: str
    key: str
    value: str


@frozen(eq=False)
class Table:
    frame: DataFrame
    """Text, numbers or dates. An index named `line` or `row` says where each row stands in its file."""
    sources: tuple[Path, ...] = ()
    attachments: Mapping[str, Attachment] = Factory(dict)
    exclusions: Mapping[str, BoolArray] = Factory(dict)
    """Ordered reasons to leave rows out. They open a study's flow, and are a row's reason in `predict`."""
    notes: Mapping[str, int] = Factory(dict)
    """Counts of what was imputed or ignored. Reports show them, so they name no person."""
    labels: Mapping[str, Mapping[float | str, str]] = Factory(dict)
    """Value labels by column, as Stata and SPSS keep them."""
    cluster: str | None = None
    """The column to cluster by unless the study names one, as when a preparation repeats people."""
    entry_number: str | None = None
    """The column that numbers each person's entries from 1, when a preparation lets people enter again."""
    id_scope: str | None = None
    """The column within which ids are unique, such as a family's. `predict` writes it beside the id."""
    exclusion_detail: str | None = None
    """The column that says more about why a row is excluded. Only `predict` shows it."""
    disease: str | None = None
    """The disease that the study's outcome follows, named as a spec's `outcome`, if a preparation knows."""
    simulated: bool = False
    consulted: tuple[Path, ...] = ()
    """Further files that a preparation read."""
    inferred: set[tuple[str, str]] = Factory(set)
    """Keys of `read` that the contents settled, with their values. Columns are converted when first used,
    and add their decimal mark or date order then, so tables made from this one share the set."""

    def __len__(self) -> int:
        return len(self.frame)

    def __getitem__(self, rows: Rows) -> Table:
        return evolve(
            self,
            frame=self.frame.iloc[rows],
            attachments={name: attachment[rows] for name, attachment in self.attachments.items()},
            exclusions={reason: mask[rows] for reason, mask in self.exclusions.items()},
        )

    def inferences(self) -> list[Inferred]:
        # One of many files may be named after a person.
        count = len(self.sources)
        file = self.sources[0].name if count == 1 else f"{count:,} files" if count else "table"
        return [Inferred(file, key, value) for key, value in sorted(self.inferred)]

    def locate(self, rows: IntArray) -> str:
        """Where these rows stand, for an error message."""
        index = self.frame.index
        if index.name in ("line", "row"):
            unit, places = str(index.name), [str(place) for place in index[rows]]
        elif index.names[0] == "file":
            unit, places = str(index.names[1]), [f"{place} of {file}" for file, place in index[rows]]
        else:
            unit, places = "row", [str(row + 1) for row in rows]
        return f"{unit}{'s' if len(places) > 1 else ''} {', '.join(places)}"
