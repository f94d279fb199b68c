import random
from contextlib import suppress
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskbench import InputError, Table
from riskbench.data.faults import Faults
from riskbench.data.raw import RawColumns
from tests.data.building import AGE, DENSITY, NUMBER, TIMES, listed, load, settings

PIECES = [
    *"0123456789" * 3,
    *"-/.,: +eE'−%\xa0٣T",
    "00",
    "2010",
    "31",
    "apr",
    "May",
    "inf",
    "NA",
    "1e400",
    "9" * 30,
]
READS = [{}, {"decimal": "comma", "date_order": "dmy", "latest_year": 2020, "date_origin": "1960-01-01"}]


@pytest.mark.parametrize("read", READS)
def test_fuzzed_text_gives_a_value_or_a_fault_and_nothing_else(read):
    rng = random.Random(1)
    for size in [1] * 40 + [3000]:
        text = ["".join(rng.choices(PIECES, k=rng.randint(1, 9))) for _ in range(size)]
        cells = RawColumns(Table(pd.DataFrame({"x": text})), settings(read=read).read)["x"]
        for reading in (cells.numbers, cells.dates):
            faults = Faults()
            unknown = np.isnan(reading(faults))
            faulty = np.any([np.zeros(size, dtype=bool), *(fault.rows for fault in faults.found)], axis=0)
            assert (unknown == faulty | np.array([cells.is_missing(cell) for cell in text])).all()
            with suppress(InputError):
                faults.raise_any()


def test_a_fuzzed_file_is_read_or_refused_clearly(tmp_path):
    rng = random.Random(1)
    clean = b'id,age,density,time,status\n1,50,a,1.5,1\n2,61,"b",5,0\n3,,c,2,2\n'
    refused = 0
    for _ in range(100):
        contents = bytearray(clean)
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(contents))
            contents[start : start + rng.randint(0, 3)] = rng.choices(
                b',;"\n\r\t 1a.\xff', k=rng.randint(0, 2)
            )
        (tmp_path / "a.csv").write_bytes(contents)
        try:
            assert (
                load(tmp_path / "a.csv", {"age": AGE, "density": DENSITY}, id="id", outcome=TIMES).size <= 3
            )
        except InputError:
            refused += 1
    assert 50 < refused < 100


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=5), st.sampled_from(".,")
)
def test_a_number_comes_back_exactly_with_either_mark(values, mark):
    text = [repr(value).replace(".", mark) for value in [*values, 0.5]]
    assert listed(load({"x": text}, {"x": NUMBER}).column("x")) == [*values, 0.5]


@given(
    st.lists(
        st.tuples(st.dates(date(1960, 1, 1), date(2020, 1, 1)), st.integers(0, 9000), st.integers(0, 2)),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d%b%Y", "%Y%m%d"]),
)
def test_dates_and_times_give_the_same_outcome(people, form):
    people = [*people, (date(2000, 1, 31), 1, 0)]
    entry, days, status = zip(*people, strict=True)
    columns = {"entry": [day.strftime(form) for day in entry]}
    for code, name in enumerate(("seen", "cancer", "death")):
        columns[name] = [(e + timedelta(d)).strftime(form) if s == code else None for e, d, s in people]
    limits = {"lag": "1 day", "max_years": 10}
    dates = {"entry": "entry", "event": "cancer", "competing": "death", "censored": "seen"}
    dated = load(columns, outcome={"dates": dates, **limits}).outcome
    timed = load({"time": days, "status": status}, outcome=TIMES | limits, time_unit="days").outcome
    assert (dated.time.tolist(), dated.status.tolist(), dated.slack) == (
        timed.time.tolist(),
        timed.status.tolist(),
        timed.slack,
    )
