"""Frames with the Arrow interface, Parquet files, and columns of types that no study can use."""

from datetime import date, datetime, time
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import riskbench
from tests.data.building import AGE, DENSITY, YES_NO, error, listed, load
from tests.data.clean import FRAME, assert_clean

USED = {
    "id": pa.array([2**60 + 1, None, 3]),
    "age": pa.array([Decimal("50.1"), None, Decimal("61.0")]),
    "density": pa.array(["a", None, "d"]).dictionary_encode(),
    "surgery": pa.array([True, None, False]),
    "entry": pa.array([datetime(2000, 1, 1, 23)] * 3, pa.timestamp("us", "Asia/Tokyo")),
    "cancer": pa.array([date(2000, 1, 12), date(9999, 12, 31), None]),
    "seen": pa.array([None, "2000-01-22", "2000-02-01"]),
}
UNUSED = {
    "list": pa.array([[1, 2], [], None]),
    "struct": pa.array([{"a": 1}] * 3),
    "bytes": pa.array([b"\xff", b"", None]),
    "far": pa.array([2**31 - 1, 0, None], pa.date32()),
    "clock": pa.array([time(8), None, None]),
    "nothing": pa.nulls(3),
    "": pa.array([1, 2, 3]),
}
TABLE = pa.table(USED | UNUSED)


def as_parquet(table, folder):
    pq.write_table(table, folder / "a.parquet", row_group_size=2)
    return folder / "a.parquet"


FORMS = {
    "table": lambda folder: TABLE,
    "chunks": lambda folder: pa.concat_tables([TABLE[:1], TABLE[1:]]),
    "batch": lambda folder: TABLE.to_batches()[0],
    "stream": lambda folder: TABLE.to_reader(),
    "polars": lambda folder: pl.from_arrow(TABLE),
    "polars enum": lambda folder: pl.from_arrow(TABLE).cast({"density": pl.Enum(["d", "c", "a"])}),
    "pandas": lambda folder: TABLE.to_pandas(types_mapper=pd.ArrowDtype),
    "parquet": lambda folder: as_parquet(TABLE, folder),
    "a name twice": lambda folder: as_parquet(TABLE.append_column("list", UNUSED[""].cast("str")), folder),
    "invalid text": lambda folder: as_parquet(TABLE.append_column("x", UNUSED["bytes"].view("str")), folder),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_cohort(form, tmp_path):
    cohort = load(
        FORMS[form](tmp_path),
        {"age": AGE, "density": DENSITY, "surgery": YES_NO},
        outcome={"dates": {"entry": "entry", "event": "cancer", "censored": "seen"}},
        read={"missing": ["9999-12-31"]},
    )
    assert cohort.ids().tolist() == [str(2**60 + 1), "", "3"]
    assert [listed(cohort.column(name)) for name in ("age", "density", "surgery")] == [
        [50.1, None, 61],
        ["a", None, "d"],
        [1, None, 0],
    ]
    assert cohort.outcome.time.tolist() == (np.array([10, 20, 30]) / 365.25).tolist()
    assert len(cohort.sha256()) == 64


def test_a_nested_column_is_named_when_it_is_used():
    for data in (TABLE, pd.DataFrame({"list": [[1], None], "bytes": [b"\xff", None]})):
        assert "column list: each cell holds several values" in error(data, columns=["list"])
        assert len(load(data).sha256()) == 64


def test_predict_and_evaluate_take_a_polars_frame():
    columns = {"age": [50, 60, 70, 55], "race": ["white"] * 4, "case": [0, 1, 1, 0]}
    unknown = ["biopsy_result", "biopsies", "relatives_breast", "age_menarche", "births", "age_first_birth"]
    ours, theirs = (
        riskbench.predict("gail", frame(columns), mapping={"unknown": unknown})
        for frame in (pd.DataFrame, pl.DataFrame)
    )
    pd.testing.assert_frame_equal(ours, theirs)
    study = {
        "outcome": {"status": "case", "event": [1], "censored": [0]},
        "models": {"m": {"column": "risk"}},
        "metrics": ["auc"],
    }
    results = riskbench.evaluate(study, pl.DataFrame(columns | {"risk": [0.1, 0.6, 0.3, 0.4]}))
    assert results.table["estimate"].tolist() == [0.75]


def test_what_is_no_table_is_refused():
    assert "cannot be read as a table" in error(pl.Series([1, 2]))
    assert "not a LazyFrame" in error(pl.LazyFrame({"age": [50]}))
    assert "no rows" in error(pl.DataFrame({"age": []}))


def test_a_dataframe_of_any_types_reads_as_the_csv_does():
    for frame in (
        FRAME,
        FRAME.convert_dtypes(),
        FRAME.astype(object),
        FRAME.astype("category"),
        FRAME.set_index("id"),
    ):
        assert_clean(frame)
    assert_clean(FRAME.convert_dtypes(dtype_backend="pyarrow"))
