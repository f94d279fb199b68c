"""Quick versions of `python -m benchmarks validity`. Bounds allow for the simulation error of so few runs."""

from dataclasses import replace

import pandas as pd
import pytest

from benchmarks import coverage
from benchmarks.designs import CENSORING
from benchmarks.validity import TOLERANCES, bias, counted_ratio

METRICS = ("observed", "eo_ratio", "auc", "idi", "sensitivity", "ppv", "ici")


@pytest.mark.parametrize("name", CENSORING)
def test_a_true_model_reads_as_true(name):
    design = replace(CENSORING[name], competing=True)
    gaps = pd.DataFrame([bias(design, seed=seed) for seed in (1, 2, 3)]).mean()
    assert all(abs(gaps[metric]) <= most for metric, most in TOLERANCES.items()), gaps


def test_the_expected_count_of_a_true_model_is_unbiased():
    assert counted_ratio(50_000) == pytest.approx(1, abs=0.025)


@pytest.mark.parametrize(
    "experiment",
    [
        replace(coverage.FEW_EVENTS["Competing, 20"], metrics=METRICS),
        replace(coverage.HARD_CENSORING["Heavy"], metrics=METRICS),
        replace(coverage.FEW_CLUSTERS["5 unequal"], metrics=METRICS),
        coverage.REGRESSIONS["cox, 5 unequal clusters"],
    ],
    ids=["few events", "heavy censoring", "few clusters", "fit"],
)
def test_intervals_cover(experiment):
    covered = coverage.coverage(experiment, runs=80, population=100_000)
    assert covered.min() >= 0.86, covered
    assert covered.mean() >= 0.92
