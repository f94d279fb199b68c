"""Files saved with each released version, from simulated people, must open and give the same numbers."""

from pathlib import Path

import pandas as pd
import pytest

from riskbench import predict
from riskbench.verify.check import check_spec

HERE = Path(__file__).parent
KEYS = ["metric", "model", "reference", "horizon", "subgroup", "threshold"]


@pytest.mark.parametrize("saved", sorted(HERE.glob("*/risks/*.csv")), ids=lambda path: path.stem)
def test_a_spec_gives_the_same_risks(saved):
    spec = saved.parents[1] / f"{saved.stem}.yaml"
    then, now = pd.read_csv(saved), predict(spec, spec.with_name("women.csv"))
    risk = then.columns[1]
    pd.testing.assert_series_equal(now[risk], then[risk], rtol=1e-12, atol=0)
    assert now["reason"].ne("").equals(then["reason"].notna())
    assert check_spec(spec, reach=False).failures == ()


@pytest.mark.parametrize("study", sorted(HERE.glob("*/study.yaml")), ids=lambda path: path.parent.name)
def test_a_study_gives_the_same_estimates_and_standard_errors(study, cli):
    cli("evaluate", study, "--out", "again")
    then, now = (
        pd.read_csv(path).set_index(KEYS) for path in (study.with_name("results.csv"), "again/results.csv")
    )
    # Predictive values now share net benefit's observed risk, as the changelog says.
    assert then.index.isin(now.index).all()
    then = then.drop(["ppv", "npv"], level="metric")
    pd.testing.assert_frame_equal(
        now.estimate.reindex(then.index).to_frame(), then[["estimate"]], rtol=1e-9, atol=1e-12
    )
    known = then.se.notna()
    pd.testing.assert_series_equal(now.se.reindex(then.index)[known], then.se[known], rtol=1e-9, atol=1e-12)
