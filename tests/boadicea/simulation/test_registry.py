from pathlib import Path

import riskbench
from riskbench_boadicea.simulation import registry

EXAMPLE = Path(__file__).parents[3] / "examples/boadicea.yaml"


def test_the_paper_s_study_runs_with_its_metrics_and_sensitivity_analyses():
    results = riskbench.evaluate(EXAMPLE, registry.simulate(100, 1))
    assert {"eo_ratio_counts", "eo_ratio_poisson", "auc_uncensored", "dispersion"} <= set(
        results.table["metric"]
    )
    assert len(results.variations) == 4
