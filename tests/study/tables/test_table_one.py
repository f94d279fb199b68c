import riskbench
from tests.report.cohorts import cohort, ten
from tests.study.tables.reading import rows


def test_characteristics_by_outcome(tables):
    table = tables["characteristics"].set_index(["characteristic", "level", "outcome"]).sort_index()
    # The ages in order are 40 42 45 50 55 60 65 70.
    assert list(table.loc["age", "median", "all"][["median", "lower_quartile"]]) == [52.5, 44.25]
    assert table.loc[("age", "median", "event"), "median"] == 55
    assert list(table.loc["site", "b", "no event"][["n", "share"]]) == [3, 0.75]
    assert table.loc[("site", "unknown", "all"), "n"] == 1


def test_a_column_of_names_or_measurements_is_never_listed():
    data = cohort(40).assign(name=lambda frame: "Ms " + frame["id"], risk=0.1)
    results = riskbench.evaluate(ten(characteristics=["id", "name", "score"], subgroups=[]), data)
    assert set(results.tables["characteristics"]["level"]) == {"known", "median"}


def test_ages_are_banded_as_in_the_development_cohort(modelled):
    ours = (
        modelled["characteristics"].query("characteristic == 'age' and outcome == 'all'").dropna(subset="n")
    )
    assert rows(ours, "level", "n")[:3] == [("40-44", 2), ("45-49", 1), ("50-54", 2)]
    assert set(ours["level"]) < set(modelled["development"].query("characteristic == 'age'")["level"])
