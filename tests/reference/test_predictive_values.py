import pytest

from riskbench import evaluate
from tests.reference.folder import REFERENCE, needs_reference

pytestmark = needs_reference


def test_ppv_and_net_benefit_share_one_observed_risk():
    found = evaluate(REFERENCE / "faults" / "ppv" / "s.yaml").table.set_index("metric").estimate
    assert found.ppv == pytest.approx(0.666, abs=5e-4)
    assert found.net_benefit == pytest.approx(found.share_above_cut * (found.ppv - 0.5) / 0.5)
