from math import nan
from types import SimpleNamespace

import pytest

from riskbench import registry
from riskbench.study.summary import estimate_cells


@pytest.mark.parametrize(
    ("metric", "reference", "numbers", "expected"),
    [
        ("auc", "", (0.6524, 0.6311, 0.6737), "0.652 (0.631 to 0.674)"),
        ("auc", "old", (0.0123, -0.0001, 0.0247), "+0.012 (0.000 to 0.025)"),
        ("auc", "old", (-0.0123, -0.0247, 0.0001), "−0.012 (−0.025 to 0.000)"),
        ("eo_ratio", "old", (1.04, 0.9, 1.2), "×1.04 (0.90 to 1.20)"),
        ("observed", "", (0.01254, 0.0111, 0.0139), "1.25 (1.11 to 1.39)"),
        ("ici", "", (0.00043, nan, nan), "0.043"),
        ("auc", "", (nan, nan, nan), "–"),
    ],
)
def test_rounding_follows_the_width_of_the_interval(metric, reference, numbers, expected):
    values = dict(zip(("estimate", "lower", "upper"), numbers, strict=True))
    row = SimpleNamespace(reference=reference, note="", p_value=nan, **values)
    assert str(estimate_cells([row], registry.metrics()[metric])[0]) == expected
