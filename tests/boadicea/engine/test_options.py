import numpy as np
import pytest

from riskbench import InputError, load_model
from tests.boadicea.engine.families import family, model_of, predicted, risk

NEWBORN = family(her={"age": 0})


def with_table(tmp_path, option, text):
    (tmp_path / "own.csv").write_text(text)
    return load_model("boadicea", {option: tmp_path / "own.csv"})


def test_own_incidence_replaces_the_columns_that_it_has(tmp_path):
    model = with_table(tmp_path, "incidence", "age,breast_female\n30,10\n70,20\n")
    found = predicted(NEWBORN, 80.0, model=model)
    assert found.values[0, 0] == pytest.approx(-np.expm1(-(40 * 10 + 10 * 20) / 1e5), rel=1e-3)
    assert "ovary rates are those of population uk" in found.notes


def test_a_cohort_runs_from_its_first_year_and_the_earliest_serves_older_women(tmp_path):
    rows = "birth_decade,age,breast_female\n1950,0,10\n1950,70,10\n1970,0,30\n1970,70,30\n"
    women = family(**{f"w{year}": {"age": 0, "born": year} for year in (1900, 1969, 1970, 2020)})
    found = predicted(women, 1.0, people=range(4), model=with_table(tmp_path, "incidence", rows))
    assert found.values[0] == pytest.approx([1e-4, 1e-4, 3e-4, 3e-4], rel=5e-3)


def test_own_mortality_changes_absolute_risk_only(tmp_path):
    model = with_table(tmp_path, "mortality", "age,female\n0,5000\n75,5000\n")
    assert risk(NEWBORN, 80.0, model=model) == risk(NEWBORN, 80.0)
    assert risk(NEWBORN, 80.0, model=model, kind="absolute") < risk(NEWBORN, 80.0, kind="absolute") / 5


def test_each_population_has_its_own_risk():
    assert (
        len({risk(NEWBORN, 80.0, model=model_of(population=name)) for name in ("uk", "australia", "usa")})
        == 3
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("age,breast_femal\n0,5\n75,5\n", "did you mean 'breast_female'"),
        ("age,breast_female\n0,0.001\n75,0.004\n", "per 100,000"),
        ("age,breast_female\n0,5\n50,9\n", "the ages stop at 50"),
        ("age,breast_female\n0,5\n75,5\n75,6\n", "listed twice"),
        ("age,breast_female\n0,-5\n75,5\n", "found -5"),
        ("breast_female\n5\n", "no column 'age'"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        with_table(tmp_path, "incidence", text)


@pytest.mark.parametrize(
    "options", [{"sensitivity_ATM": "94"}, {"sensitivity_ATM": "high"}, {"incidence": "absent.csv"}]
)
def test_a_faulty_option_is_named(options):
    with pytest.raises(InputError, match=f"option {next(iter(options))}"):
        load_model("boadicea", options)
