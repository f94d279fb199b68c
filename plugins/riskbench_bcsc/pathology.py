"""Grades a pathology report into the four categories of Tice 2015. The worst finding wins."""

import re
from collections.abc import Mapping
from typing import Literal, TypeAlias

from attrs import field, frozen

Finding: TypeAlias = Literal["unknown", "nonproliferative", "proliferative", "atypia", "lcis"]

GRADES: tuple[Finding, ...] = ("unknown", "nonproliferative", "proliferative", "atypia", "lcis")

# The diagnoses that the paper's Methods list, with their usual abbreviations and the categories' own names.
_TERMS: Mapping[Finding, str] = {
    "nonproliferative": "nonproliferative, fibroadenoma, fibroadenomata, cyst, calcification, "
    "microcalcification, fibrocystic change, nonsclerosing adenosis, lipoma, fat necrosis",
    "proliferative": "proliferative, usual ductal hyperplasia, udh, complex fibroadenoma, "
    "sclerosing adenosis, papilloma, intraductal papilloma, papillomatosis",
    "atypia": "atypia, proliferative with atypia, atypical hyperplasia, atypical ductal hyperplasia, adh, "
    "atypical lobular hyperplasia, alh",
    "lcis": "lcis, lobular carcinoma in situ",
}
_FILLER = re.compile(r"\b(and|with|left|right|breast|benign|focal|multiple)\b|[\s,;./+&|():]")
_NEGATION = r"\b(no evidence of|negative for|without|w/o|no)"


@frozen
class Grader:
    own_terms: Mapping[str, Finding]
    """A site's own wording, which adds to the paper's terms and overrides them."""
    _terms: Mapping[str, Finding] = field(init=False)

    @_terms.default
    def _all_terms(self) -> dict[str, Finding]:
        listed = {term: grade for grade, terms in _TERMS.items() for term in terms.split(", ")}
        return listed | {_plain(term): grade for term, grade in self.own_terms.items()}

    def grade(self, report: str) -> int | None:
        """The index in `GRADES` of the worst finding; None if any word is not understood."""
        text = _plain(report)
        if text in self._terms:
            return GRADES.index(self._terms[text])
        # Longest first, so that a complex fibroadenoma is not found as a fibroadenoma.
        term = "|".join(map(re.escape, sorted(self._terms, key=len, reverse=True)))
        negated = rf"({term}|malignancy|carcinoma)s?"
        # A negation must end its clause, since "no ADH, ALH" may or may not negate the second.
        text = re.sub(
            rf"{_NEGATION} {negated}( or {negated})* ?($|[;.)|])|\b(without|w/o) atypia(?= ?,| and )",
            " ; ",
            text,
        )
        # Atypia within another lesion is not atypical hyperplasia.
        known = re.compile(rf"\b(?!(?<=with )atypia)({term})s?\b")
        found = [GRADES.index(self._terms[name]) for name in known.findall(text)]
        return max(found) if found and not _FILLER.sub("", known.sub(" ", text)) else None


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[-_]", " ", text.casefold().replace("\n", ";")).split()).replace("non ", "non")
