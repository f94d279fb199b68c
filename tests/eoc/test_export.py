from pathlib import Path

import riskbench
from riskbench.config.tree import read_yaml
from riskbench_eoc.export import export
from riskbench_eoc.simulation import simulate

EXAMPLE = Path(__file__).parents[2] / "examples/eoc.yaml"


def test_the_example_maps_the_export_back_to_the_study():
    raw, clean = export(1500, 1), simulate(1500, 1)
    example = read_yaml(EXAMPLE).plain()
    mapping = {key: example[key] for key in ("id", "read", "inputs", "include")}
    mapped = riskbench.predict("eoc", raw, mapping=mapping)["score"]
    assert 0.8 < mapped.notna().mean() < 0.9
    # BMI is rebuilt from a rounded weight.
    assert (mapped - riskbench.predict("eoc", clean)["score"]).abs().max() < 1e-3
