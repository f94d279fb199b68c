import numpy as np
import pytest

from benchmarks.designs import Design, dropout
from riskbench import InputError, evaluate

RARE = Design(dropout(0.05), hazard=0.0003, strength=0.3)


@pytest.fixture(scope="module")
def cohort():
    return RARE.draw(30_000, 1)


def run(cohort, entry=None, **keys):
    return evaluate(RARE.study(models={"m": {"column": "b", **(entry or {})}}, **keys), cohort)


def case_control(cohort):
    return cohort[(cohort.case == 1) | (np.arange(len(cohort)) < 200)]


@pytest.mark.parametrize(
    ("change", "entry", "cause"),
    [
        (lambda cohort: cohort.assign(b=100 * cohort.b), {}, "If the column holds percentages"),
        (lambda cohort: cohort.assign(b=1 - cohort.b), {}, "If the column holds survival"),
        (lambda cohort: cohort, {"unit": "percent"}, "If the column holds fractions"),
        (case_control, {}, "If these are case-control data"),
        (lambda cohort: cohort.assign(status=0, b=0.01), {}, "there are no events.*codes under `outcome`"),
    ],
)
def test_an_absurd_ratio_stops_the_study_with_its_likely_cause(cohort, change, entry, cause):
    with pytest.raises(InputError, match=cause):
        run(change(cohort), entry, metrics=["brier"])


def test_each_way_on_works(cohort):
    ranking = run(case_control(cohort), metrics=["auc"])
    assert ranking.table.estimate[0] > 0.5
    assert "over 10 times too low" in ranking.headlines[-1]
    finding = run(cohort.assign(b=100 * cohort.b), {"miscalibrated": True}, metrics=["eo_ratio"])
    assert finding.table.lower[0] > 10
    survival = cohort.assign(s=1 - cohort.b).drop(columns="b")
    mended = run(survival, inputs={"b": {"expression": "1 - s"}}, metrics=["eo_ratio"])
    assert mended.table.estimate[0] == pytest.approx(finding.table.estimate[0] / 100)


@pytest.mark.parametrize("factor", [5, 1 / 5])
def test_a_model_that_is_five_times_off_is_reported(cohort, factor):
    row = run(cohort.assign(b=factor * cohort.b), metrics=["eo_ratio"]).table.iloc[0]
    assert row.lower < factor < row.upper


def test_a_ratio_that_is_absurd_only_by_chance_is_reported(cohort):
    assert run(cohort[cohort.case == 0][:50], metrics=["observed", "expected"]).table.estimate[0] == 0
