import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskbench.censoring.follow_up import FollowUp
from riskbench.metrics.pseudo import pseudo_values
from riskbench.stats.quantiles import quantiles
from tests.metrics.cohorts import analysed, first, outcome_of, simulated

FITS = ["calibration_intercept", "calibration_slope", "dispersion", "ici", "pseudo_slope"]


def test_pseudo_values_leave_each_row_out():
    cohort = simulated(40)

    def cases(part):
        return len(part) * FollowUp.of(outcome_of(part), 5).risk

    follow_up = FollowUp.of(outcome_of(cohort), 5)
    assert pseudo_values(follow_up) == pytest.approx(
        [cases(cohort) - cases(cohort.drop(row)) for row in follow_up.rows]
    )


def test_risks_of_0_and_1_are_left_out_and_counted():
    cohort = simulated(200).query("status != 0 or time > 5")[["status", "risk_a"]].replace({"status": {2: 0}})
    whole = {"status": [*cohort.status, 0, 1, 1], "risk_a": [*cohort.risk_a, 0, 0, 1]}
    table = analysed(whole, FITS).table
    assert list(table.estimate) == pytest.approx(list(analysed(cohort, FITS).table.estimate))
    assert table.note.str.startswith(
        "leaves out 3 with a risk of exactly 0 or 1, of whom 1 had the other"
    ).all()


@pytest.mark.parametrize(
    "status", [[0, 0, 0, 1, 1, 1], [0, 0, 1, 0, 1, 1]], ids=["complete", "but for a tie"]
)
def test_separation_gives_no_slope(status):
    row = first(
        {"status": status, "risk_a": [0.1, 0.2, 0.3, 0.3 + 0.1 * status[3], 0.5, 0.6]}, "calibration_slope"
    )
    assert np.isnan(row.estimate)
    assert "does not converge" in row.note


@pytest.mark.parametrize("size", [500, 6000], ids=["from zero", "from bins"])
@pytest.mark.parametrize(("shift", "stretch"), [(-30, 1), (0, 8), (1, 0.001)])
def test_fits_converge_however_poor_the_calibration(size, shift, stretch):
    cohort = simulated(size)
    distorted = cohort.assign(risk_a=1 / (1 + np.exp(-shift) * (1 / cohort.risk_a - 1) ** stretch))
    assert first(distorted, "calibration_slope").estimate == pytest.approx(
        first(cohort, "calibration_slope").estimate / stretch
    )
    intercept = first(distorted, "calibration_intercept").estimate
    assert np.isfinite(intercept)
    if stretch == 1:
        assert intercept == pytest.approx(first(cohort, "calibration_intercept").estimate - shift)


@given(st.lists(st.tuples(st.floats(-9, 9), st.integers(1, 4)), min_size=1), st.floats(0, 1))
def test_a_weighted_quantile_is_that_of_repeated_rows(rows, share):
    values, counts = np.array(rows).T
    expected = np.quantile(np.repeat(values, counts.astype(int)), share)
    assert quantiles(values, counts, [share])[0] == pytest.approx(expected, abs=1e-9)


def test_weights_that_add_to_one_still_give_quantiles():
    assert quantiles(np.arange(5.0), np.full(5, 0.2), [0.1, 0.5, 0.9]) == pytest.approx([0.4, 2, 3.6])
