import pytest


@pytest.fixture
def flat(tmp_path):
    """A model whose hazard is 0.01 at every age, beside a mortality of 0.02."""
    (tmp_path / "flat.yaml").write_text(
        """
        name: flat
        title: Flat
        engine: relative_risk
        citation: made up
        outcome: relapse
        kind: absolute
        inputs: {age: {unknown: refuse}}
        numbers:
          effects: {source: made up, status: assumed, scale: log, intercept: 0}
          standardise: none
          incidence: &rates {source: made up, status: assumed, per: 1, table: flat.csv, rate: own}
          competing: {death: {<<: *rates, rate: death}}
        """
    )
    (tmp_path / "flat.csv").write_text("from_age,to_age,own,death\n0,60,0.01,0.02\n")
    return tmp_path / "flat.yaml"
