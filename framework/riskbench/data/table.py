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
    """A setting of `read` that was inferred from a file's contents.

    Attributes:
        file: The file's name, or the number of files if there are several.
        key: The key of `read`, such as `decimal`.
        value: The value that was inferred.
    """

    file: str
    key: str
    value: str


@frozen(eq=False)
class Table:
    """Raw rows, as a reader returns them and a preparation reshapes them.

    `len(table)` counts the rows. `table[rows]` selects some by a mask or by positions, together with
    their attachments and exclusions.

    Attributes:
        frame: Text, numbers or dates. An index named `line` or `row` locates each row in its file.
        sources: The files that the rows came from.
        attachments: By name, data for each row that is not a column, such as a pedigree.
        exclusions: Masks of the rows to exclude, by reason and in order. They come first in a study's flow,
            and are a row's reason in `predict`.
        notes: Counts of what was imputed or ignored. Reports show them, so they must name no person.
        labels: Value labels by column, as Stata and SPSS keep them.
        cluster: The column to cluster by unless the study names one, as when a preparation repeats people.
        entry_number: The column that numbers each person's entries from 1, if people can enter again.
        id_scope: The column within which ids are unique, such as a family's. `predict` writes it too.
        exclusion_detail: The column that says more about why a row is excluded. Only `predict` shows it.
        disease: The disease that the outcome follows, named as in a spec's `outcome`, if that is known.
        simulated: Whether the rows are simulated.
        consulted: Further files that were read, such as a catalog of value labels.
        inferred: The keys of `read` that were inferred, each with its value. A column adds its decimal mark
            or date order when it is first used, so tables made from this one share the set.
    """

    frame: DataFrame
    sources: tuple[Path, ...] = ()
    attachments: Mapping[str, Attachment] = Factory(dict)
    exclusions: Mapping[str, BoolArray] = Factory(dict)
    notes: Mapping[str, int] = Factory(dict)
    labels: Mapping[str, Mapping[float | str, str]] = Factory(dict)
    cluster: str | None = None
    entry_number: str | None = None
    id_scope: str | None = None
    exclusion_detail: str | None = None
    disease: str | None = None
    simulated: bool = False
    consulted: tuple[Path, ...] = ()
    inferred: set[tuple[str, str]] = Factory(set)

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
        """List the settings that have been inferred so far.

        Returns:
            Each setting with its file, sorted by key.
        """
        # Several files are only counted, since each may be named after a person.
        count = len(self.sources)
        file = self.sources[0].name if count == 1 else f"{count:,} files" if count else "table"
        return [Inferred(file, key, value) for key, value in sorted(self.inferred)]

    def locate(self, rows: IntArray) -> str:
        """Say where rows stand in their file, for an error message.

        Args:
            rows: Positions in this table, counted from 0.

        Returns:
            Text such as `lines 3, 7`.
        """
        index = self.frame.index
        if index.name in ("line", "row"):
            unit, places = str(index.name), [str(place) for place in index[rows]]
        elif index.names[0] == "file":
            unit, places = str(index.names[1]), [f"{place} of {file}" for file, place in index[rows]]
        else:
            unit, places = "row", [str(row + 1) for row in rows]
        return f"{unit}{'s' if len(places) > 1 else ''} {', '.join(places)}"
