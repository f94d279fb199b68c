import pandas as pd

from tests.data.building import load


def test_long_whole_numbers_keep_every_digit_beside_an_empty_cell(tmp_path):
    pd.DataFrame({"id": pd.array([2**60 + 1, None])}).to_parquet(path := tmp_path / "a.parquet")
    assert load(path).ids().tolist() == [str(2**60 + 1), ""]
