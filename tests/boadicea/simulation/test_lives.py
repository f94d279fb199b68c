import numpy as np
import pytest

from riskbench_boadicea.simulation.lives import disease_of, simulate_histories
from riskbench_boadicea.simulation.trees import grow


def test_unselected_families_have_the_population_s_genes_and_incidence():
    disease, rng, none = (
        disease_of("boadicea-2014", "uk"),
        np.random.default_rng(1),
        np.zeros(3000, dtype=bool),
    )
    trees = grow(disease, none, none, none, rng)
    lives = simulate_histories(disease, trees, np.full(len(trees.age), 1950.0), none, None, rng)
    incidence = disease.predicted.constraint.incidence
    risk = -np.expm1(-incidence.yearly[incidence.cohort(np.array([1950.0]))].sum())
    assert np.isfinite(lives.cancers["breast"][trees.female]).mean() == pytest.approx(risk, rel=0.06)
    assert np.bincount(trees.level) / len(trees.level) == pytest.approx(
        disease.genetics.level_shares, abs=0.01
    )
