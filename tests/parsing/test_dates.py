import numpy as np
import pandas as pd
import pytest

from riskbench import InputError, Table
from riskbench.data.faults import Faults
from riskbench.data.raw import RawColumns
from riskbench.parsing.dates import age_on
from tests.data.building import settings


def dates(cells, read=None, **others):
    faults = Faults()
    found = RawColumns(Table(pd.DataFrame({"x": cells, **others})), settings(read=read).read)["x"].dates(
        faults
    )
    faults.raise_any()
    return found.astype(str).tolist()


@pytest.mark.parametrize(
    "cell",
    [
        *(
            "2010-04-23",
            "2010/4/23",
            "20100423",
            20100423,
            "2010-04-23T23:59:59.5+02:00",
            "2010-04-23 00:00:00",
        ),
        *("23/04/2010", "4/23/2010 1:05 PM", "23.04.2010", "23apr2010", "23APR2010:10:00:00", "23-Apr-2010"),
        *("23rd April 2010", "April 23, 2010", pd.Timestamp("2010-04-23 23:30", tz="America/Lima")),
    ],
)
def test_forms_that_settle_themselves(cell):
    assert dates([cell, None]) == ["2010-04-23", "NaT"]


def test_the_order_comes_from_the_column_another_column_or_the_setting():
    assert dates(["03/04/2010", "13/04/2010"])[0] == "2010-04-03"
    assert dates(["03/04/2010"], death=["04/13/2010"]) == ["2010-03-04"]
    assert dates(["03/04/2010", "2010-04-05"], {"date_order": "dmy"}) == ["2010-04-03", "2010-04-05"]
    assert dates(["04/04/2010"]) == ["2010-04-04"]


def test_settings_for_short_years_counts_of_days_and_placeholders():
    assert dates(["3/4/45", "3/4/20"], {"date_order": "mdy", "latest_year": 2020}) == [
        "1945-03-04",
        "2020-03-04",
    ]
    assert dates([40291], {"date_origin": "1899-12-30"}) == ["2010-04-23"]
    assert dates(["9999-12-31"], {"missing": ["9999-12-31"]}) == ["NaT"]
    assert dates(pd.to_datetime(["1900-01-01"]), {"missing": ["1900-01-01"]}) == ["NaT"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["03/04/2010"], "nothing settles the order of day and month; set `read: {date_order"),
        (["13/04/2010", "04/13/2010"], "more than one order"),
        (["23-Apr-45"], "latest_year"),
        (["40291"], "date_origin"),
        (["2010-02-30"], "expected a date"),
        (["2010-02"], "expected a date"),
        (["9999-12-31"], "under `missing`"),
    ],
)
def test_what_is_ambiguous_or_wrong_names_its_cause(cells, message):
    with pytest.raises(InputError, match=message):
        dates(cells)


def test_an_age_turns_whole_on_the_birthday():
    birth = np.array(["1951-03-01", "1951-03-01", "1952-02-29", "NaT"], dtype="datetime64[D]")
    day = np.array(["2001-03-01", "2001-02-28", "2002-03-01", "2002-03-01"], dtype="datetime64[D]")
    np.testing.assert_allclose(age_on(birth, day), [50, 49 + 364 / 365, 50, np.nan])


# 13 April, 3 April and 5 May, after a spreadsheet that expects the month first.
HALF_CONVERTED = ["13/04/2010", "2010-03-04", "2010-05-05"]


def test_dates_that_a_spreadsheet_half_converted_are_refused_until_the_study_says_which_are_swapped():
    with pytest.raises(InputError, match=r"'2010-03-04' on row 2; a spreadsheet.*swapped_dates"):
        dates(HALF_CONVERTED, {"date_order": "dmy"})
    assert dates(HALF_CONVERTED, {"swapped_dates": ["x"]}) == ["2010-04-13", "2010-04-03", "2010-05-05"]
    assert dates(HALF_CONVERTED, {"swapped_dates": []})[1] == "2010-03-04"


def test_a_column_that_was_converted_whole_is_suspect_beside_a_half_converted_one():
    with pytest.raises(InputError, match="swapped day and month"):
        dates(["2012-02-04", None, None], entry=HALF_CONVERTED)
    assert dates(["2012-02-04", "2012-02-13", None], entry=HALF_CONVERTED)[0] == "2012-02-04"
