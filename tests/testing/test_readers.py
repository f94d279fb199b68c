import pandas as pd
import pytest

from riskbench import Table
from riskbench.testing import ConformanceError, check_reader


class Careless:
    name = "careless"

    def accepts(self, path):
        return True

    def read(self, paths, settings):
        return Table(pd.read_csv(paths[0]))


def test_a_careless_reader_fails_the_checks_that_concern_it(tmp_path):
    (tmp_path / "a.csv").write_text("id,age\n1,50\n")
    with pytest.raises(ConformanceError) as raised:
        check_reader(Careless(), tmp_path / "a.csv")
    assert set(raised.value.failures) == {
        "leaves_other_files_alone",
        "gives_rows_and_names_its_file",
        "reads_every_file_or_refuses",
        "names_a_damaged_file",
    }
