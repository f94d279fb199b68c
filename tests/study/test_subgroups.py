import numpy as np
import pytest

from riskbench import evaluate
from riskbench.study.subgroups import banded
from tests.study.studies import study


@pytest.mark.parametrize(
    ("values", "limits", "labels"),
    [
        ([0, 1, 4, 5, np.nan], [1, 2, 5], ["under 1", "1", "2 to 4", "5 and over", ""]),
        ([49.5, 50, 60], [50, 60], ["under 50", "50 to under 60", "60 and over"]),
        ([0.01, 1.67 / 100], [0.0167], ["under 0.0167", "0.0167 and over"]),
        ([0.12341], [0.1234, 0.12342], ["0.1234 to under 0.12342"]),
    ],
)
def test_bands_are_named_by_the_values_that_they_hold(values, limits, labels):
    assert list(banded(np.array(values), limits, digits=3).labels()) == labels


def test_subgroups_by_level_band_and_quantile_of_risk(women):
    groups = ["density", {"column": "age", "bands": [50, 60]}, {"risk": "a", "quantiles": 4}]
    table = evaluate(study(subgroups=groups), women).table.query("metric == 'expected' and model == 'a'")
    sizes = dict(zip(table.subgroup, table.n, strict=True))
    assert sizes["density=c"] == (women.density == "c").sum()
    assert sizes["age=50 to 59"] == women.age.between(50, 59).sum()
    assert [n for name, n in sizes.items() if name.startswith("a risk=")] == [100] * 4
