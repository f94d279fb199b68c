import numpy as np
import pandas as pd
import pytest

from riskbench import Design, cox_fit, predict
from tests.bcsc.tice.cohorts import example, tice, women


def test_ratios_at_an_age_are_those_of_the_spec():
    table = example().tables["ratios_by_age"].set_index(["term", "age"])
    ratio = table.ratio["benign_disease[lcis]", 70]
    pair = pd.DataFrame({"biopsies": [1, 0], "biopsy_result": ["lcis", None]})
    pair = pair.assign(age=70, race="white", relatives_breast=0, density="b")
    risks = predict(example().model, pair, horizons=[1]).risk_1
    assert risks[0] / risks[1] == pytest.approx(ratio)


def test_an_interval_is_a_fit_with_late_entry_and_an_empty_level_has_a_note():
    table = tice(terms={"family_history": {"levels": ["no", "yes"]}}, adjust={}).tables["ratios_by_interval"]
    late = women()[women().time > 5]
    design = Design(("x",), (late.relatives_breast.to_numpy()[:, None] > 0) * 1.0)
    time, event, weight = late.time.to_numpy(), late.status.to_numpy() == 1, late.weight.to_numpy() * 1.0
    expected = cox_fit(design, time, event, weight, entry=time * 0 + 5).estimates.coefficients[0]
    assert table.ratio[table.from_year == 5].item() == pytest.approx(np.exp(expected))
    first = example().tables["ratios_by_interval"].query("to_year == 0.01 and term == 'benign_disease[lcis]'")
    assert first.ratio.isna().all()
    assert "no events" in first.note.item()
