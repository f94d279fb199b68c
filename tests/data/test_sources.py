import numpy as np
import pandas as pd
import pytest

from riskbench import Table, registry
from riskbench.data.sources import imputed_sets, load_table
from riskbench.errors import InputError
from tests.data.building import error, load, settings
from tests.data.clean import CLEAN, assert_clean


def test_a_reader_that_knows_the_contents_wins_and_gets_damaged_files_too(saved, tmp_path, monkeypatch):
    class Marked:
        name = "marked"

        def accepts(self, path):
            return path.read_text().startswith("MARK")

        def read(self, paths, settings):
            return Table(pd.DataFrame({"id": [path.name for path in paths]}), tuple(paths))

    readers = {**registry.readers(), "marked": Marked()}
    monkeypatch.setattr(registry, "readers", lambda: readers)
    for name, contents in {"a.txt": "MARK", "b.txt": "MRAK", "c.csv": CLEAN}.items():
        saved(contents, name)
    assert load(tmp_path).ids().tolist() == ["a.txt", "b.txt"]


def test_a_plugins_reader_that_fails_is_named(saved, monkeypatch, caplog):
    class Broken:
        name = "broken"

        def accepts(self, path):
            return {"a.csv": True}[path.name]

        def read(self, paths, settings):
            return 1 / 0

    readers = {**registry.readers(), "broken": Broken()}
    monkeypatch.setattr(registry, "readers", lambda: readers)
    assert "a.csv: the reader 'broken' failed: ZeroDivisionError" in error(saved(CLEAN, "a.csv"))
    assert_clean(saved(CLEAN, "b.csv"))
    assert "the reader 'broken' failed, and was skipped" in caplog.text


def test_a_long_table_splits_into_imputed_sets_without_the_original():
    frame = pd.DataFrame({".imp": np.tile([0, 10, 2], 2), "age": [None, 51, 52, 60, 60, 60]})
    sets = imputed_sets(load_table(settings(), frame), ".imp", settings())
    assert [table.frame["age"].tolist() for table in sets] == [[52, 60], [51, 60]]
    with pytest.raises(InputError, match="from 1 to 2 rows"):
        imputed_sets(load_table(settings(), frame[:-1]), ".imp", settings())
