import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from riskbench import DataSettings, InputError, ReadSettings, Table
from riskbench.config.structure import structure
from riskbench.config.tree import tree_of
from riskbench.data.raw import RawColumns
from riskbench_boadicea.pedigree import Finding, GeneTest, Sex
from riskbench_boadicea.records.layout import Layout
from riskbench_boadicea.records.plain import read_plain
from tests.boadicea.files import frame

PEOPLE = """family,id,father,mother,sex,born,age,cancer,onset,gene
A,3,1,2,F,1970,40,0,,9
B,1,,,F,1950,60,,,9
A,1,0,0,,1940,70,1,,1
A,2,,,f,1942,68,1,50,2
A,4,1,2,,1972,38,1,30,9
"""


def read(csv, **layout):
    return read_plain(RawColumns(Table(frame(csv)), DataSettings().read), structure(tree_of(layout), Layout))


def test_rows_in_any_order_with_codes_and_three_kinds_of_status():
    gene = {"column": "gene", "codes": {1: "positive", 2: "direct_negative"}, "missing": [9]}
    found = read(PEOPLE, cancers={"colon": {"status": "cancer", "age": "onset"}}, tests={"MLH1": gene})
    pedigrees = found.pedigrees
    assert_array_equal(
        [found.row, pedigrees.father, pedigrees.mother],
        [[0, 2, 3, 4, 1], [1, -1, -1, 1, -1], [2, -1, -1, 2, -1]],
    )
    assert_array_equal(pedigrees.sex, [Sex.FEMALE, Sex.MALE, Sex.FEMALE, Sex.UNKNOWN, Sex.FEMALE])
    assert_array_equal(pedigrees.cancers["colon"].status, [Finding.NO, *[Finding.YES] * 3, Finding.UNKNOWN])
    assert_array_equal(pedigrees.cancers["colon"].age, [np.nan, np.nan, 50, 30, np.nan])
    assert list(pedigrees.tests["MLH1"][:3]) == [0, GeneTest.SEARCH_POSITIVE, GeneTest.DIRECT_NEGATIVE]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("60,,,", "60,2,,", "cancer-code"),
        ("60,,,", "60,0,50,", "diagnosis-unaffected"),
        ("60,,,", "60,1,soon,", "diagnosis-value"),
        ("1950,60", "1950,-1", "age-value"),
        ("1950", "50", "birth-value"),
        ("1950", "9999", "birth-value"),
        ("1950", "1950-13-45", "birth-value"),
        ("F,1950", "2,1950", "sex-code"),
        ("F,1950,60,,", ",1950,60,1,", "cancer-unassigned"),
    ],
)
def test_a_bad_cell_is_a_fault_of_its_row_alone(old, new, code):
    csv = PEOPLE.replace("A,4,1,2,,", "A,4,1,2,F,").replace(old, new)
    found = read(csv, cancers={"breast": {"status": "cancer", "age": "onset", "sex": "female"}})
    assert [list(found.row[fault.people]) for fault in found.faults.found if fault.code == code] == [[1]]


def test_dates_give_ages():
    csv = "family,id,father,mother,sex,born,last_seen,died,dx\n"
    csv += "A,1,,,F,1950-01-01,2000-01-01,2005-07-02,1990-07-02"
    pedigrees = read(csv, cancers={"breast": {"date": "dx"}}).pedigrees
    assert_allclose([pedigrees.age[0], pedigrees.cancers["breast"].age[0]], [55.5, 40.5], atol=0.01)
    assert pedigrees.dead[0]


def test_a_column_may_mix_years_and_dates():
    born = read(PEOPLE.replace("1970", "1970-07-01").replace("1972", "0"), cancers={}).pedigrees.born
    assert_allclose(born, [1970.5, 1940, 1942, np.nan, 1950], atol=0.01)


def test_a_status_is_not_taken_for_an_age_at_diagnosis():
    with pytest.raises(InputError, match="map it as `status`"):
        read(PEOPLE, cancers={"breast": "cancer"})


def test_a_column_that_is_not_there_is_named():
    with pytest.raises(InputError, match=r"(?s)no column 'born'.*no column 'onst'"):
        read(PEOPLE.replace("born", "yob"), cancers={"breast": "onst"})


def test_each_row_uses_the_age_or_the_date_that_it_has():
    csv = "family,id,father,mother,sex,born,age,bc,on,at\n"
    csv += "A,1,,,F,1940,75,1,,35\nA,2,,,F,1940,75,1,1990-03-01,\nA,3,,,F,1940,75,1,1990-03-01,49\n"
    csv += "A,4,,,F,1940,75,1,1990-03-01,40\n"
    found = read(csv, cancers={"breast": {"status": "bc", "date": "on", "age": "at"}})
    assert_array_equal(found.pedigrees.cancers["breast"].age, [35, 50, 49, 40])
    assert [(fault.code, list(fault.people)) for fault in found.faults.found] == [("diagnosis-age-date", [3])]


def test_ids_as_r_writes_them_and_codes_for_an_unknown_parent():
    rows = [("100000", "-999", "-999.0", "M"), ("9", "-999", "", "F"), ("3", "1e+05", "9", "F")]
    table = pd.DataFrame(rows, columns=["id", "father", "mother", "sex"]).assign(
        family="A", born="1950", age="50"
    )
    raw = RawColumns(Table(table.assign(twin="-999")), ReadSettings(missing=("-999", "9")))
    found = read_plain(raw, Layout(cancers={}))
    pedigrees = found.pedigrees
    assert_array_equal(
        [pedigrees.father, pedigrees.mother, pedigrees.twin], [[-1, -1, 0], [-1, -1, 1], [-1] * 3]
    )
    assert not found.faults.found
