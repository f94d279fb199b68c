import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskbench.parsing.header import header_row
from tests.parsing.reading import read

TABLES = {
    "numbers as names": "id,1,5,10\n1,0.01,0.05,0.1\n2,NA,NA,NA\n3,0.02,0.08,0.2\n",
    "row names": '"","case","risk"\n"P1",1,0.4\n"P2",NA,NA\n"P3",0,0.2\n',
    "words below row names": ",age,sex\nP1,unknown,f\nP2,50,m\nP3,60,f\n",
    "field numbers": 'eid,21003-0.0,40005-0.0,40006-0.0\n1,65,,\n2,58,2011-02-03,C509\n3,52,"",""\n',
    "only words": "name,race,,site\nAnn,white,x,Oslo\nBea,black,y,Bergen\nCat,white,z,Oslo\n",
    "a row of remarks": "id,age,weight\n,years,kg\n1,50,60\n2,51,70\n",
    "half the names": "id,race,,\nA,white,yes,low\nB,black,no,0.2\nC,white,no,0.3\n",
    "one name": "id,,,\nA,50,white,1\nB,60,black,0\nC,70,white,0\n",
    "a header written as a comment": "# id,race,grade\nA,white,x\nB,white,2\nC,black,3\n",
    "words after unquoted row names": "race\tgrade\nA\twhite\tx\nB\twhite\t2\nC\tblack\t3\n",
    "a first name like a comment": "# of births,age\n1,50\n2,51\n0,52\n",
}


@pytest.mark.parametrize("name", TABLES)
def test_line_1_is_the_header(saved, name):
    table = read(saved(TABLES[name]))
    assert (len(table), table.notes) == (3, {})
    assert ("header_line", "1") in table.inferred


@pytest.mark.parametrize("name", ["numbers as names", "row names", "field numbers", "only words"])
def test_a_title_is_passed_over_whatever_the_header_looks_like(saved, name):
    table = read(saved("Export of 4 May\n\n" + TABLES[name]))
    assert table.frame.index.tolist() == [4, 5, 6]
    assert ("header_line", "3") in table.inferred


CELLS = st.sampled_from(["", "NA", "1", "0.5", "yes", "C509", "2010-01-01"])


@given(st.lists(CELLS.filter(bool), min_size=3, max_size=3), st.lists(st.tuples(CELLS, CELLS, CELLS)))
def test_no_row_of_data_displaces_a_full_first_line(header, rows):
    assert header_row([header, *rows]) == 0
