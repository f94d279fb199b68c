"""A DataFrame gives the same cohort whatever the types of its columns."""

import numpy as np
import pandas as pd
import pytest

from tests.data.building import AGE, DENSITY, TIMES, YES_NO, error, listed, load

FRAME = pd.DataFrame(
    {
        "id": [7.0, 8.0, 9.0],
        "age": [50.1, None, 61],
        "density": ["a", None, "d"],
        "surgery": [True, False, False],
        "risk": [0.03, 0.0167, None],
        "entry": pd.to_datetime(["2000-01-01 08:30"] * 3),
        "cancer": pd.to_datetime(["2000-01-11", None, None]),
        "seen": pd.to_datetime([None, "2000-01-21", "2000-01-31"]),
    }
)
FORMS = {
    "nullable": lambda frame: frame.convert_dtypes(),
    "arrow": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "object": lambda frame: frame.astype(object).assign(id=[7, 8, 9]),
    "categorical": lambda frame: frame.astype("category"),
    "sparse": lambda frame: frame.astype({"id": "Sparse[float]", "age": "Sparse[float]"}),
    "single": lambda frame: frame.astype({"age": "float32", "risk": "float32"}),
    "nullable single": lambda frame: frame.astype({"age": "Float32", "risk": "float32[pyarrow]"}),
    "index of ids": lambda frame: frame.set_index("id"),
    "repeated index": lambda frame: frame.set_axis([5, 5, 1]),
    "time zone": lambda frame: frame.assign(entry=frame.entry.dt.tz_localize("Asia/Tokyo")),
    "weekday": lambda frame: frame.assign(entry=frame.entry.dt.strftime("%A, %d %B %Y %H:%M CET")),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_type_of_column_gives_the_same_cohort(form):
    cohort = load(
        FORMS[form](FRAME),
        {"age": AGE, "density": DENSITY, "surgery": YES_NO},
        id="id",
        risks={"risk": "fraction"},
        outcome={"dates": {"entry": "entry", "event": "cancer", "censored": "seen"}},
    )
    assert cohort.ids().tolist() == ["7", "8", "9"]
    assert [listed(cohort.column(name)) for name in ("age", "density", "surgery", "risk")] == [
        [50.1, None, 61],
        ["a", None, "d"],
        [1, 0, 0],
        [0.03, 0.0167, None],
    ]
    assert cohort.outcome.time.tolist() == (np.array([10, 20, 30]) / 365.25).tolist()


def test_a_duration_is_a_number_of_days():
    data = {"time": pd.to_timedelta([10, 36.525], "D"), "status": [1, 0]}
    assert load(data, outcome=TIMES, time_unit="days").outcome.time == pytest.approx([10 / 365.25, 0.1])
    assert "set `time_unit: days`" in error(data, outcome=TIMES)
