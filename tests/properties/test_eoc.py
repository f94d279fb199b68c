import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import riskbench
from riskbench.testing import people

EOC = riskbench.load_model("eoc")
# Table 2's training controls without and with each.
COUNTS = {"hysterectomy": (6424, 1015), "tubal_ligation": (5109, 1585), "relatives_ovarian": (6987, 202)}
UNDER_50 = {"hysterectomy": (2250, 175)}


@given(people(EOC), st.sampled_from(list(COUNTS)))
def test_unknown_odds_are_the_mean_of_the_known_whatever_else_is_unknown(women, name):
    no, yes, unknown = (
        np.exp(EOC.predict(women.with_columns({name: np.full(len(women), value)})).values[0])
        for value in (0.0, 1.0, np.nan)
    )
    weights = np.tile(COUNTS[name], (len(women), 1))
    if young := UNDER_50.get(name):
        weights = np.where(women.numbers("age")[:, None] < 50, young, weights - young)
    np.testing.assert_allclose(unknown, np.average([no, yes], axis=0, weights=weights.T), rtol=1e-9)


@given(people(EOC))
def test_every_woman_in_scope_is_scored_however_odd_her_history(women):
    reasons = EOC.predict(women).reasons.counts()
    assert all(reason.startswith("the model requires: ") or reason == "age is unknown" for reason in reasons)
