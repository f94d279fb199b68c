from pathlib import Path

import numpy as np
import pytest

from riskbench import evaluate
from riskbench.config.tree import read_yaml
from riskbench_bcsc.registry_export import SIMULATOR
from tests.data.building import load


@pytest.fixture(scope="module")
def women():
    return SIMULATOR.simulate(200_000, 1)


def calibration(rows, **keys):
    """E/O and the slope, with their distance from 1 in standard errors."""
    study = read_yaml(SIMULATOR.study).plain() | {
        "models": {"true": "bcsc-bbd"},
        "horizons": [10],
        "cuts": [],
    }
    study |= {"metrics": ["eo_ratio", "calibration_slope"], **keys}
    table = evaluate({key: value for key, value in study.items() if value is not None}, rows).table
    return table.assign(z=(table["estimate"] - 1) / table["se"]).set_index(["subgroup", "metric"])


def test_the_true_model_is_calibrated_under_censoring_competing_death_and_re_entry(women):
    table = calibration(women, subgroups=["entry_number"])
    assert table["z"].abs().max() < 3
    assert table.loc["", "se"].max() < 0.04
    assert table.loc["entry_number=2", "events"].min() > 200


def test_the_true_model_is_calibrated_in_a_case_cohort_sample_only_with_its_weights(women):
    sample = women[women["invasive_date"].notna() | (np.random.default_rng(1).random(len(women)) < 0.1)]
    inputs = read_yaml(SIMULATOR.study).plain()["inputs"] | {
        "p": {"expression": "1 if known(invasive_date) else 0.1"}
    }
    table = calibration(sample, inputs=inputs, inclusion_probability="p")
    assert table["z"].abs().max() < 3
    assert table["se"].max() < 0.06
    assert calibration(sample).loc[("", "eo_ratio"), "estimate"] < 0.3


def test_the_export_gives_the_same_results_as_text_and_is_marked_as_simulated(tmp_path):
    SIMULATOR.simulate(3000, 2).to_csv(tmp_path / "a.csv", index=False, sep=";", date_format="%d.%m.%Y")
    drawn = {"data": None, "simulated": None, "simulate": {"cohort": SIMULATOR.name, "size": 3000, "seed": 2}}
    assert calibration(tmp_path / "a.csv").equals(calibration(None, **drawn))
    assert load(None, simulate=drawn["simulate"]).simulated
    assert not load(tmp_path / "a.csv", simulate=drawn["simulate"]).simulated


def test_the_example_runs_with_its_variations():
    study = read_yaml(Path(__file__).parents[2] / "examples" / "bcsc.yaml").plain()
    study |= {"simulate": study["simulate"] | {"size": 5000}, "metrics": ["eo_ratio"]}
    results = evaluate(study)
    assert "benign_disease=atypia" in set(results.table["subgroup"])
    assert set(results.tables["variations"]["variation"]) >= set(study["variations"])
