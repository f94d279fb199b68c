import math

import numpy as np
import pytest

from riskbench import Outcome, Sample
from riskbench.censoring.follow_up import FollowUp
from riskbench.metrics.observed import eo_ratio_counts
from riskbench.stats.uncertainty import Clusters, uncertainty
from tests.metrics.cohorts import PENCIL, first

# MacInnis et al. 2013, British Journal of Cancer 109:1296, Table 2: N, O, E, E/O and its limits.
TABLE_2 = """4176 115 105.6 0.92 0.76 1.10; 642 2 3.8 1.88 0.47 7.52; 899 16 17.7 1.10 0.68 1.80;
826 27 26.2 0.97 0.67 1.41; 749 31 27.4 0.88 0.62 1.26; 634 32 22.7 0.71 0.50 1.00; 426 7 7.9 1.13 0.54 2.36;
1387 45 41.0 0.91 0.68 1.22; 548 22 19.0 0.86 0.57 1.31; 731 22 20.6 0.93 0.62 1.42;
1510 26 25.0 0.96 0.65 1.41; 1720 34 32.1 0.94 0.67 1.32; 1383 35 34.4 0.98 0.71 1.37;
667 24 20.8 0.87 0.58 1.29; 406 22 18.3 0.83 0.55 1.26; 2704 85 77.4 0.91 0.74 1.13;
1472 30 28.2 0.94 0.66 1.34; 1043 5 5.6 1.13 0.47 2.71; 1036 18 18.1 1.01 0.63 1.60;
1057 33 30.5 0.92 0.66 1.30; 1040 59 51.4 0.87 0.67 1.12"""


@pytest.mark.parametrize("line", TABLE_2.split(";"), ids=str.strip)
def test_the_poisson_interval_gives_macinnis_table_2_within_the_rounding_of_e(line):
    size, observed, expected, *printed = map(float, line.split())
    low, high = (
        first({"status": np.arange(size) < observed, "risk_a": (expected + error) / size}, "eo_ratio_poisson")
        for error in (-0.05, 0.05)
    )
    for column, figure in zip(("estimate", "lower", "upper"), printed, strict=True):
        assert round(low[column], 2) <= figure <= round(high[column], 2)


def test_counts_sum_risk_to_the_potential_end_with_an_error_over_families():
    outcome = Outcome(np.array([1, 0, 1, 0]), np.array([1.0, 2, 3, 5]), cluster=np.array([7, 7, 3, 3]))
    follow_up = FollowUp.of(outcome, 5)
    sample = Sample(follow_up, np.full(4, 0.5), expected_events=np.array([0.5, 0.1, 0.5, 0.5]))
    ratio = eo_ratio_counts(sample.within(follow_up))
    assert ratio.estimate == pytest.approx(1.6 / 2)
    error = uncertainty(ratio, Clusters.of(outcome.cluster[follow_up.rows], follow_up.weight), log=True)
    assert error.se == pytest.approx(math.hypot(1 / 2 - 0.6 / 1.6, 1 / 2 - 1.0 / 1.6))


def test_counts_do_not_take_the_whole_horizon_for_someone_censored():
    row = first(PENCIL, "eo_ratio_counts")
    assert math.isnan(row.estimate)
    assert "potential end" in row.note
