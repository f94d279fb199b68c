from pathlib import Path

import pytest
import yaml

import riskbench
from riskbench_boadicea.simulation import families, registry


@pytest.mark.parametrize("simulator", [families.SIMULATOR, registry.SIMULATOR], ids=lambda each: each.name)
def test_simulated_families_repeat_pass_their_checks_and_run(simulator, cli):
    assert simulator.simulate(20, 1).equals(simulator.simulate(20, 1))
    cli("simulate", simulator.name, "--size", 80, "--out", ".")
    assert "Errors: 0" in cli("pedigree", "check", "cohort.csv", "--map", "study.yaml")
    table = riskbench.evaluate(
        {**yaml.safe_load(Path("study.yaml").read_text()), "metrics": ["expected"]}
    ).table
    assert table.query("reference == '' or reference.isna()")["estimate"].between(0.005, 0.15).all()
