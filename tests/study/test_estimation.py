import math

import pandas as pd
import pytest

from riskbench import InputError, Metric, Statistic, workers
from tests.metrics.cohorts import PENCIL, analysed, first, simulated


def test_influence_is_summed_within_clusters():
    cohort = {"status": [1, 1, 0, 0], "risk_a": 0.5}
    assert first(cohort, "observed").se == pytest.approx(math.sqrt(4 * (1 / 8) ** 2))
    assert first(cohort | {"cluster": [5, 5, 10**12, 10**12]}, "observed").se == pytest.approx(
        math.sqrt(2 * (1 / 4) ** 2)
    )


def test_the_ici_has_an_interval_with_or_without_a_bootstrap():
    plain, resampled = (analysed(simulated(300), "ici", bootstrap=count).table for count in (0, 20))
    assert plain.se.isna().all()
    assert (resampled.se > 0).all()
    assert (plain.lower < plain.upper).all()
    pd.testing.assert_frame_equal(plain.drop(columns="se"), resampled.drop(columns="se"))


def test_a_metric_that_cannot_run_says_what_it_lacks():
    table = analysed({"status": [0, 1], "risk_a": 0.5}, ["idi", "ppv", "share_above_cut", "c_uno"]).table
    assert list(table.note) == [
        "it needs a second model",
        "it needs `thresholds`",
        "it needs `cuts`",
        "it does not suit a binary outcome",
    ]
    with pytest.raises(InputError, match="did you mean 'brier'"):
        analysed(PENCIL, "breir")


def test_a_metric_that_raises_does_not_stop_the_others():
    broken = Metric(name="broken", label="Broken", compute=lambda sample: {}["on purpose"])
    table = analysed(PENCIL, [broken, "auc"]).table
    assert list(table.estimate.isna()) == [True] * 3 + [False] * 3
    assert table.note[2] == "the metric failed: KeyError('on purpose')"


def test_the_bootstrap_resamples_clusters_and_pairs_models():
    bare = Metric(name="bare", label="", compute=lambda sample: Statistic(sample.risk.mean()))
    cohort = pd.concat([simulated(100).assign(cluster=range(100))] * 4)
    errors = analysed(cohort, ["expected", bare], bootstrap=300).table.se.to_numpy()
    assert errors[3:] == pytest.approx(errors[:3], rel=0.12)


def test_the_bootstrap_depends_on_the_seed_and_not_on_the_workers():
    def errors(count, seed):
        with workers(count):
            return list(analysed(simulated(150), "ici", bootstrap=25, seed=seed).table.se)

    assert errors(1, seed=1) == errors(3, seed=1) != errors(1, seed=2)
