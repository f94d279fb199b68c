from datetime import date

import pytest

from riskbench import InputError
from riskbench.data.faults import Faults
from riskbench.data.raw import RawColumns
from riskbench.data.sources import read_table
from tests.data.building import AGE, listed, load, settings
from tests.data.readers.writing import written

DAYS = (date(2010, 4, 23) - date(1960, 1, 1)).days


SPSS_SECONDS = (date(2010, 4, 23) - date(1582, 10, 14)).days * 86400


def days(path, **keys):
    chosen, faults = settings(read=keys), Faults()
    found = RawColumns(read_table([path], chosen), chosen.read)["x"].dates(faults)
    faults.raise_any()
    return found.astype(str).tolist()


SAS_DAYS = "DATE9. MONYY7. YYQ6. YEAR4. DDMMYYS10. WORDDATX18. E8601DA10. NLDATE20. JULIAN7. EURDFDE9. WEEKV."


SAS_SECONDS = "DATETIME20.3 DTDATE9. DTMONYY7. E8601DT19. E8601DN10. B8601DZ. NLDATM30. MDYAMPM."


SPSS = "DATE11 ADATE10 EDATE10 SDATE10 JDATE7 MOYR8 QYR8 WKYR10 DATETIME20 YMDHMS19"


@pytest.mark.parametrize(
    ("suffix", "display_format", "value"),
    [
        *((".dta", name, DAYS) for name in ("%td", "%-td", "%d", "%tdDD/NN/CCYY", "%dD_m_Y")),
        *((".dta", name, (DAYS + 0.9) * 86400_000) for name in ("%tc", "%tC", "%tcDDmonCCYY_HH:MM")),
        *((".xpt", name, DAYS) for name in SAS_DAYS.split()),
        *((".xpt", name, (DAYS + 0.9) * 86400) for name in SAS_SECONDS.split()),
        *((".sav", name, SPSS_SECONDS) for name in SPSS.split()),
    ],
)
def test_a_date_is_read_whatever_its_display_format(tmp_path, suffix, display_format, value):
    assert days(written(tmp_path / f"a{suffix}", [value, None], display_format)) == ["2010-04-23", "NaT"]


@pytest.mark.parametrize(
    ("display_format", "values", "expected"),
    [
        ("%tw", [-1, 2 * 52 + 9], ["1959-12-24", "1962-03-05"]),
        ("%tm", [-274, 603], ["1937-03-01", "2010-04-01"]),
        ("%tmCCYY-NN", [-1, 0], ["1959-12-01", "1960-01-01"]),
        ("%tq", [-1, 201], ["1959-10-01", "2010-04-01"]),
        ("%th", [-1, 100], ["1959-07-01", "2010-01-01"]),
        ("%ty", [1937, 2010], ["1937-01-01", "2010-01-01"]),
    ],
)
def test_statas_longer_periods_give_their_first_day_and_are_counted(
    tmp_path, display_format, values, expected
):
    path = written(tmp_path / "a.dta", [*values, None], display_format)
    assert days(path) == days(path, date_origin="1960-01-01") == [*expected, "NaT"]
    assert list(load(path).notes.values()) == [2]


def test_business_days_are_not_taken_for_days(tmp_path):
    path = written(tmp_path / "a.dta", [100], "%tbclinic")
    assert load(path, {"age": AGE}).size == 1
    with pytest.raises(InputError, match="business calendar"):
        days(path, date_origin="1960-01-01")


@pytest.mark.parametrize(
    ("name", "display_format"),
    [("a.xpt", "TIME8."), ("a.xpt", "HHMM5."), ("a.sav", "DTIME11"), ("a.sav", "TIME8")],
)
def test_a_time_is_a_duration_in_days(tmp_path, name, display_format):
    path = written(tmp_path / name, [36 * 3600, None], display_format)
    assert listed(load(path).column("x")) == [1.5, None]


@pytest.mark.parametrize(
    ("name", "display_format"), [("a.dta", "%tg"), ("a.xpt", "BEST12."), ("a.sav", "MONTH3")]
)
def test_other_formats_are_numbers(tmp_path, name, display_format):
    assert listed(load(written(tmp_path / name, [7], display_format)).column("x")) == [7]


@pytest.mark.parametrize("last_day", [2936547, 2936549], ids=["by SAS's calendar", "by the usual one"])
def test_sas_s_last_day_can_be_declared_missing(tmp_path, last_day):
    path = written(tmp_path / "a.xpt", [DAYS, last_day], "DATE9.")
    for code in ("9999-12-31", "31DEC9999", "9999-12-31 00:00:00"):
        assert days(path, missing=[code]) == ["2010-04-23", "NaT"]
    with pytest.raises(InputError, match=r"found '9999-12-31.* on row 2.*under `missing`"):
        days(path)


@pytest.mark.parametrize(
    ("name", "display_format"), [("a.dta", "%td"), ("a.dta", "%tm"), ("a.sav", "DATE11")]
)
def test_an_absurd_date_stops_only_a_study_that_uses_it(tmp_path, name, display_format):
    path = written(tmp_path / name, [1e30, None, -1e15], display_format)
    assert load(path, {"age": AGE}).size == 3
    with pytest.raises(InputError, match="on rows 1, 3; expected a date"):
        days(path)
