import pytest

from riskbench_boadicea.imputation import Rules, impute
from tests.boadicea.files import SISTER, lines, records, text

NO_YEAR = {"born": 0}


def imputed(person, field, people="all", **changes):
    result = impute(records(text(lines(**changes))).pedigrees, Rules(people=people))
    pedigrees, at = result.pedigrees, list(result.pedigrees.ids).index(person)
    values = pedigrees.cancers[field].age if field in pedigrees.cancers else getattr(pedigrees, field)
    return values[at], result.rules[field].labels()[at]


@pytest.mark.parametrize(
    ("person", "changes", "year", "rule"),
    [
        ("bea", {"ann": {"twin": 1}, "bea": {**SISTER, **NO_YEAR, "twin": 1}}, 1970, "identical twin"),
        ("bea", {"bea": {**SISTER, **NO_YEAR}, "cat": {**SISTER, "born": 1974}}, 1972, "siblings"),
        ("mum", {"mum": NO_YEAR}, 1940, "partners"),
        ("mum", {"mum": NO_YEAR, "dad": {"born": 1960}}, 1955, "partners"),
        ("mum", {"mum": NO_YEAR, "dad": NO_YEAR}, 1945, "before the first child"),
        ("ann", {"ann": NO_YEAR}, 1966, "after the parents"),
        ("joe", {"joe": {"sex": "M"}}, 1951, "family's years"),
    ],
)
def test_years_of_birth(person, changes, year, rule):
    value, used = imputed(person, "born", **changes)
    assert value == year
    assert rule in used


def test_an_estimate_feeds_the_next_round():
    older = {"gpa": {"sex": "M"}, "gma": {"sex": "F", "breast": 50}}
    mum = {**NO_YEAR, "father": "gpa", "mother": "gma"}
    assert imputed("gma", "born", "affected", mum=mum, dad=NO_YEAR, **older)[0] == 1970 - 25 - 25
    assert imputed("mum", "born", "affected", mum=mum, dad=NO_YEAR, **older)[1] == ""


@pytest.mark.parametrize(
    ("mum", "field", "value"),
    [
        ({"age": 0}, "age", 2010 - 1942),
        ({"age": 0, "born": 1915}, "age", 80),
        ({"age": 0, "breast": 45, "ovarian": 52}, "age", 52),
        ({"breast": "AU"}, "breast", 68),
        ({"breast": "AU", "age": 75}, "breast", 70),
        ({"breast": "AU", "contralateral": 50}, "breast", 50),
        ({"breast": 72, "contralateral": "AU", "age": 75}, "contralateral", 72),
    ],
)
def test_ages(mum, field, value):
    assert imputed("mum", field, mum=mum)[0] == value
