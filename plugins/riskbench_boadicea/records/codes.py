"""Every kind of fault, under a code that never changes."""

from enum import Enum

from attrs import frozen


class Impact(Enum):
    FAMILY = "nobody in the family is scored"
    TARGET = "the target is not scored"
    NOTE = "scored, with a note"
    NONE = "scored"


@frozen
class Code:
    impact: Impact
    meaning: str

    @property
    def severity(self) -> str:
        return "error" if self.impact in (Impact.FAMILY, Impact.TARGET) else "warning"


_MEANINGS = {
    Impact.FAMILY: {
        "format-line": "the file does not start with a known format line",
        "no-people": "the file holds no people",
        "column-titles": "the titles of the family, target and id columns are out of place",
        "field-count": "a row has the wrong number of fields",
        "family-id-missing": "a row has no family id",
        "id-missing": "a person's id is empty or 0",
        "id-repeated": "an id is used twice in a family",
        "target-code": "a target flag is not a known code",
        "sex-code": "a sex is not a known code",
        "dead-code": "a vital status is not a known code",
        "ashkenazi-code": "an Ashkenazi flag is not a known code",
        "age-value": "an age is not from 0 to 125",
        "birth-value": "a year or date of birth cannot be read",
        "father-absent": "a father has no row",
        "mother-absent": "a mother has no row",
        "father-not-male": "a father is female",
        "mother-not-female": "a mother is male",
        "father-and-mother": "a person is both a father and a mother",
        "own-ancestor": "a person is their own ancestor",
        "too-many-generations": "a line of descent is longer than 100 generations",
        "twin-parents": "identical twins have different parents",
        "twin-sexes": "identical twins are of different sexes",
        "twin-genotypes": "one identical twin carries a variant that the other was shown to lack",
        "cancer-code": "a cancer status is not a known code",
        "diagnosis-value": "an age at diagnosis is not from 0 to 125",
        "diagnosis-unaffected": "an unaffected person has an age at diagnosis",
        "diagnosis-after-age": "a diagnosis is later than the last follow-up",
        "male-ovarian": "a man has ovarian cancer",
        "female-prostate": "a woman has prostate cancer",
        "second-without-first": "a second breast cancer has no first",
        "second-before-first": "a second breast cancer is earlier than the first",
        "no-birth-years": "a family with cancer has no year of birth at all",
        "cell-parts": "a gene or marker cell has the wrong number of parts",
        "test-type": "a test type is not a known code",
        "test-result": "a test result is not a known code",
        "result-without-type": "a test result has no test type",
        "variant-not-inherited": "a person carries a variant that both parents were shown to lack",
        "marker-code": "a tumour marker is not a known code",
    },
    Impact.TARGET: {
        "target-no-age": "an unaffected target has no age",
        "target-no-birth": "an unaffected target has no year of birth",
    },
    Impact.NOTE: {
        "titles-moved": "column titles are in another order, and the columns were read by position",
        "header-value": "a header value cannot be used, and is taken as unknown",
        "header-name": "a header has an unknown name, and is ignored",
        "header-spelling": "a header value is read here, and the official service takes it as unknown",
        "header-repeated": "a header is given twice, and the last is used",
        "header-conflict": "header values contradict each other or the target's age",
        "header-unused": "a family with headers has no single target, so they are ignored",
        "no-target": "a family marks no target",
        "one-parent": "a person has only one parent, and a placeholder stands for the other",
        "born-before-1850": "a year of birth is before 1850",
        "born-in-future": "a year of birth is in the future",
        "age-in-future": "a year of birth plus an age is in the future",
        "child-older-than-parent": "a child was born before a parent or in the same year",
        "age-above-living-parent": "a person is older than a living parent",
        "parent-too-young": "a parent was under 12 at a birth",
        "mother-too-old": "a mother was over 55 at a birth",
        "born-after-death": "a child was born after a parent's death",
        "parents-closely-related": "a person's parents are first-degree relatives or half-siblings",
        "loops-too-costly": "a family has so many interlocking loops that `predict` will refuse it",
        "twin-alone": "a twin mark is used once, and is ignored",
        "twin-births": "identical twins have different years of birth",
        "twin-ages": "living identical twins have different ages",
        "twin-tests": "identical twins have different test results",
        "diagnosis-in-childhood": "an adult cancer is diagnosed before the age of 10",
        "diagnosis-age-date": "an age at diagnosis disagrees with its date",
        "diagnosis-undated": "an unknown age at diagnosis is put earlier here than by the official service",
        "cancer-unassigned": "the cancer of a person of unknown sex has no known site, and is ignored",
        "type-without-result": "a test has no result, and is ignored",
        "marker-without-cancer": "a person without breast cancer has tumour markers, which are ignored",
    },
    Impact.NONE: {
        "delimiter": "fields are not separated by tabs or spaces, or one is empty or holds a space",
        "titles-missing": "the column titles are missing",
        "rows-apart": "a family's rows are not together",
        "several-targets": "a family marks more than one target",
        "target-ineligible": "the target has a positive test and can be given no risk",
        "too-many-people": "a family has more than 275 people",
        "unconnected": "a person is not linked to the target",
        "family-id-form": "a family id is not 1 to 13 letters, digits, underscores or hyphens",
        "id-form": "an id is not 1 to 7 letters, digits, underscores or hyphens",
        "name-form": "a name is not made of letters, digits, underscores or hyphens",
        "not-whole": "an age is not a whole number",
        "sex-unknown": "a person's sex is unknown",
        "too-many-siblings": "a person has more than 20 full siblings",
        "too-many-same-year": "a person has more than 12 full siblings of the same year of birth",
        "twin-mark": "a twin mark is not 1 to 9 or A",
        "twin-many": "a twin mark is used by more than two people",
        "twin-undated": "only one of two identical twins has a year of birth or an age",
        "too-many-twins": "a family has more than 10 sets of identical twins",
        "affected-no-birth": "a person with cancer has no year of birth, which will be imputed",
        "affected-no-age": "a person with cancer has no age at last follow-up, which will be imputed",
        "unaffected-undated": "an unaffected person lacks an age or a year of birth",
        "male-second-breast": "a man has a second breast cancer",
        "markers-unused": "some tumour markers say nothing without others",
        "density-ethnicity": "Volpara or Stratus density is given for an ethnic group other than White",
    },
}

CODES = {
    code: Code(impact, meaning)
    for impact, meanings in _MEANINGS.items()
    for code, meaning in meanings.items()
}
