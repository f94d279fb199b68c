"""The keys under `prepare: {pedigrees: ...}` in a study or a map file."""

from pathlib import Path
from typing import Literal

from attrs import Factory, frozen

from riskbench.toolkit import Place
from riskbench_boadicea.imputation import Rules
from riskbench_boadicea.records.layout import Layout

AS_RECORDED = "recorded"


@frozen(kw_only=True)
class CohortFile:
    """A table with one row for each participant."""

    data: Path
    id: str = "id"
    family: str | None = None
    """Needed where ids repeat across families, unless the column is named `family`."""
    place: Place = Place()


@frozen(kw_only=True)
class PedigreeSettings:
    columns: Layout | None = None
    """For a plain table."""
    cohort: CohortFile | None = None
    entry: str | None = None
    """A year, a date, a column of either, or `recorded` for pedigrees that were drawn up at entry."""
    entry_age: str | None = None
    known_at_entry: tuple[Literal["tests", "headers"], ...] = ()
    follow_up: str | None = None
    """The cancer for which each woman's follow-up is read from the pedigree."""
    disease: str | None = None
    """The cancer that the study's own outcome follows, where its columns do not show that."""
    impute: Rules = Factory(Rules)
    skip: Path | None = None
    """A table of families to leave out, such as the `failed.csv` of `riskbench pedigree check`."""
    place: Place = Place()

    def __attrs_post_init__(self) -> None:
        if self.entry and self.entry_age:
            raise ValueError("give either `entry` or `entry_age`")
        if self.follow_up and self.disease:
            raise ValueError("`follow_up` already names the disease; leave out `disease`")
        if self.follow_up and self.entry == AS_RECORDED:
            raise ValueError("pedigrees that were recorded at entry hold no follow-up")
