"""The layouts of BOADICEA and CanRisk files."""

import re
from functools import cached_property

from attrs import frozen

from riskbench_boadicea.pedigree import CANCERS, MARKERS

_LEADING = ("family", "name", "target", "id", "father", "mother", "sex", "twin", "dead", "age", "born")
_TITLES = "FamID Name Target IndivID FathID MothID Sex {} Dead Age Yob {} "
_CANRISK_TITLES = _TITLES.format("MZtwin", "BC1 BC2 OC PRO PAN") + "Ashkn"
_FIVE_GENES = ("BRCA1", "BRCA2", "PALB2", "ATM", "CHEK2")
_OVARIAN_GENES = ("RAD51D", "RAD51C", "BRIP1")


@frozen(slots=False)
class Format:
    name: str
    first_line: str
    genes: tuple[str, ...]

    @property
    def canrisk(self) -> bool:
        return self.name.startswith("canrisk")

    @cached_property
    def fields(self) -> tuple[str, ...]:
        """What each column holds. A field with a colon in its name holds several, joined by colons."""
        if self.name == "boadicea2":
            return (*_LEADING, *CANCERS, "Gtest", "Mutn", "ashkenazi", *MARKERS)
        tests = [(f"{gene}t", f"{gene}r") for gene in self.genes]
        if self.canrisk:
            return (*_LEADING, *CANCERS, "ashkenazi", *map(":".join, [*tests, MARKERS]))
        return (*_LEADING, *CANCERS, "ashkenazi", *(field for pair in tests for field in pair), *MARKERS)

    @cached_property
    def titles(self) -> tuple[str, ...]:
        if self.canrisk:
            return (*_CANRISK_TITLES.split(), *self.genes, self.fields[-1])
        if self.name == "boadicea2":
            leading = _TITLES.format("Twin", "1BrCa 2BrCa OvCa ProCa PanCa") + "Gtest Mutn Ashkn"
        else:
            leading = _TITLES.format("MZtwin", "1stBrCa 2ndBrCa OvCa ProCa PanCa") + "Ashkn"
        return (*leading.split(), *self.fields[len(leading.split()) :])


FORMATS = {
    layout.name: layout
    for layout in (
        Format("boadicea2", "BOADICEA import pedigree file format 2.0", _FIVE_GENES[:2]),
        Format("boadicea4", "BOADICEA import pedigree file format 4.0", _FIVE_GENES),
        Format("canrisk1", "##CanRisk 1.0", (*_FIVE_GENES, *_OVARIAN_GENES)),
        Format("canrisk2", "##CanRisk 2.0", (*_FIVE_GENES, "BARD1", *_OVARIAN_GENES)),
        Format("canrisk3", "##CanRisk 3.0", (*_FIVE_GENES, "BARD1", *_OVARIAN_GENES)),
        Format("canrisk4", "##CanRisk 4.0", (*_FIVE_GENES, "BARD1", *_OVARIAN_GENES, "HOXB13")),
    )
}
GENES = FORMATS["canrisk4"].genes

FORMAT_LINE = re.compile(r'"?(?:##\s*(canrisk)|(boadicea)\s+import\s+pedigree\s+file\s+format)\s*', re.I)
# CanRisk's editor adds the target's surgeries to the format line, as in `##CanRisk 2.0;OVARY2=y;MAST2=y`.
SETTING = re.compile(r"\w+=\w*")
_VERSION = re.compile(rf'(\d)(?:\.\d)?(?:[",;\s]++{SETTING.pattern})*[",;\s]*')


def format_of(line: str) -> Format | None:
    """The format that a first line names. A spreadsheet may have quoted it and added empty cells."""
    named = FORMAT_LINE.match(line)
    version = named and _VERSION.fullmatch(line, named.end())
    return FORMATS.get(f"{named[1] or named[2]}{version[1]}".lower()) if named and version else None
