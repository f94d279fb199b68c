from tests.data.building import load


def test_the_table_of_codes_shows_no_measured_value():
    cohort = load(
        {"n": [0, 9], "bmi": [23.4, 9]},
        columns=["n", "bmi"],
        inputs={name: {"missing": [9]} for name in ("n", "bmi")},
    )
    assert cohort.codes()["raw"].tolist() == ["9", "0", "9", "(other values)"]
