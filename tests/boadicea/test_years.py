import numpy as np
from numpy.testing import assert_array_equal

from riskbench_boadicea.years import age_at, dates_of, is_date, years_of


def test_every_date_is_a_fraction_of_its_year_and_comes_back():
    dates = np.arange("1899-01-01", "2005-01-01", dtype="datetime64[D]")
    years = years_of(dates)
    assert is_date(years).all()
    assert (np.diff(years) > 0).all()
    assert_array_equal(dates_of(years), dates)


def test_a_birthday_gives_a_whole_age():
    born, when = (years_of(np.array([day], "datetime64[D]")) for day in ("1960-03-01", "1981-03-01"))
    assert age_at(when, born) == 21
