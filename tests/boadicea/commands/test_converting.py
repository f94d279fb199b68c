from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from riskbench_boadicea.pedigree import Finding, Sex
from tests.boadicea.files import lines, records, text


@pytest.mark.parametrize(
    ("options", "start"),
    [(["b.bwa"], "BOADICEA"), (["b.txt"], "##CanRisk 4"), (["b.bwa", "--to", "CanRisk"], "##CanRisk 4")],
)
def test_the_format_follows_the_suffix_unless_it_is_named(cli, options, start):
    Path("a.txt").write_text(text())
    cli("pedigree", "convert", "a.txt", "--out", *options)
    assert Path(options[0]).read_text().startswith(start)


def test_convert_loses_nothing_or_says_what(cli):
    content = text(lines(mum={"breast": "AU", "BARD1t": "S", "BARD1r": "N"}), header=["##BMI=20"])
    Path("a.txt").write_text(content)
    assert "Nothing was lost" in cli("pedigree", "convert", "a.txt", "--to", "canrisk2", "--out", "b.txt")
    assert Path("b.txt").read_text() == content
    shown = cli("pedigree", "convert", "a.txt", "--to", "boadicea4", "--out", "c.txt")
    assert all(lost in shown for lost in ("no column for the BARD1 test", "header lines"))


def test_unaffected_undated_and_unknown_stay_apart_through_conversion(cli, table):
    assert "unknown cancer status" in cli("pedigree", "convert", *table, "--out", "a.txt")
    written = records(Path("a.txt").read_text()).pedigrees
    breast = written.cancers["breast"]
    assert (breast.status[1], pd.isna(breast.age[1])) == (Finding.YES, True)
    assert_array_equal(pd.isna(written.age), [False, False, False, True, False])
    assert written.sex[4] == Sex.UNKNOWN
    assert "=" not in Path("a.txt").read_text()
