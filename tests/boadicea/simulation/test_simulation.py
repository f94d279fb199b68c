from pathlib import Path

import numpy as np
import pytest
import yaml

import riskbench
from riskbench_boadicea.simulation import families, registry
from riskbench_boadicea.simulation.lives import disease_of, live
from riskbench_boadicea.simulation.trees import grow

EXAMPLE = Path(__file__).parents[3] / "examples/boadicea.yaml"


def test_unselected_families_have_the_population_s_genes_and_incidence():
    disease, rng, none = (
        disease_of("boadicea-2014", "uk"),
        np.random.default_rng(1),
        np.zeros(3000, dtype=bool),
    )
    trees = grow(disease, none, none, none, rng)
    lives = live(disease, trees, np.full(len(trees.age), 1950.0), none, None, rng)
    incidence = disease.predicted.constraint.incidence
    risk = -np.expm1(-incidence.yearly[incidence.cohort(np.array([1950.0]))].sum())
    assert np.isfinite(lives.cancers["breast"][trees.female]).mean() == pytest.approx(risk, rel=0.06)
    assert np.bincount(trees.level) / len(trees.level) == pytest.approx(
        disease.genetics.level_shares, abs=0.01
    )


@pytest.mark.parametrize("simulator", [families.SIMULATOR, registry.SIMULATOR], ids=lambda each: each.name)
def test_simulated_families_repeat_pass_their_checks_and_run(simulator, cli):
    assert simulator.simulate(20, 1).equals(simulator.simulate(20, 1))
    cli("simulate", simulator.name, "--size", 80, "--out", ".")
    assert "Errors: 0" in cli("pedigree", "check", "cohort.csv", "--map", "study.yaml")
    table = riskbench.evaluate(
        {**yaml.safe_load(Path("study.yaml").read_text()), "metrics": ["expected"]}
    ).table
    assert table.query("reference == '' or reference.isna()")["estimate"].between(0.005, 0.15).all()


def test_the_paper_s_study_runs_with_its_metrics_and_sensitivity_analyses():
    results = riskbench.evaluate(EXAMPLE, registry.simulate(100, 1))
    assert {"eo_ratio_counts", "eo_ratio_poisson", "auc_uncensored", "dispersion"} <= set(
        results.table["metric"]
    )
    assert len(results.variations) == 4
