import pytest

import riskbench
from tests.report.cohorts import TEN, ten


def test_variations_stand_beside_the_main_analysis():
    results = riskbench.evaluate(
        ten(models={"m": {"column": {2: "risk", 5: "risk"}}}, variations={"short": {"horizons": [2]}}), TEN
    )
    observed = results.tables["variations"].query("metric == 'observed' and subgroup == ''")
    assert list(zip(observed["variation"], observed["events"], strict=True)) == [("", 2), ("short", 1)]
    assert results.variation("short").horizons == [2]
    with pytest.raises(riskbench.InputError, match="did you mean 'short'"):
        results.variation("shrot")
