import numpy as np
import pytest
from attrs import evolve

from riskbench_boadicea.engine import loops
from riskbench_boadicea.engine.genetics import Genetics
from riskbench_boadicea.engine.model import LOOPS_TOO_COSTLY
from riskbench_boadicea.engine.peeling import peel
from riskbench_boadicea.pedigree import GeneTest
from tests.boadicea.engine.enumeration import enumerated
from tests.boadicea.engine.families import inbred, linked, model_of, predicted

ONE_GENE = Genetics.of(1, 0)
FOUNDERS = ONE_GENE.founders(np.array([0.2]))


def assert_exact(pedigrees, random):
    size = len(pedigrees)
    evidence = random.random((size, 3, 1))
    evidence[random.random(size) < 0.2, 2] = 0
    asked = np.flatnonzero(random.random(size) < random.random())
    peeled = peel(ONE_GENE, pedigrees, FOUNDERS[None], evidence, asked)
    posteriors, likelihood = enumerated(ONE_GENE, pedigrees, FOUNDERS, evidence, optimize=("greedy", 10**7))
    assert peeled.log_likelihoods[0] == pytest.approx(np.log(likelihood), abs=1e-10)
    np.testing.assert_allclose(peeled.posteriors, posteriors[asked], atol=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_random_marriages_among_relatives_are_exact(seed):
    random = np.random.default_rng(seed)
    father = [-1] * 4 + [2 * random.integers((person + 1) // 2) for person in range(4, 13)]
    mother = [-1] * 4 + [2 * random.integers(person // 2) + 1 for person in range(4, 13)]
    assert_exact(linked(father, mother), random)


@pytest.mark.parametrize("seed", range(4))
def test_loops_that_share_a_person_or_are_joined_by_a_marriage_are_exact(seed):
    # 4 and 9 are each the child of siblings, and marry; 4 also has two children with 11, who marry.
    father = [-1, -1, 0, 0, 2, -1, -1, 5, 5, 7, 4, -1, 4, 4, 12]
    mother = [-1, -1, 1, 1, 3, -1, -1, 6, 6, 8, 9, -1, 11, 11, 13]
    assert_exact(linked(father, mother), np.random.default_rng(seed))


def test_separate_loops_add_their_costs_instead_of_multiplying_them():
    father, mother = [-1], [-1]
    for _ in range(30):
        at = len(father)
        father += [-1, at - 1, at - 1, at + 1]
        mother += [-1, at, at, at + 2]
    evidence = np.full((len(father), 3, 1), 0.5)
    peeled = peel(ONE_GENE, linked(father, mother), FOUNDERS[None], evidence, np.arange(len(father)))
    assert peeled.log_likelihoods[0] == pytest.approx(len(father) * np.log(0.5))


@pytest.mark.parametrize("result", [GeneTest.UNTESTED, GeneTest.SEARCH_POSITIVE])
def test_thinning_changes_risks_by_less_than_a_thousandth(monkeypatch, result):
    pedigrees = inbred(2)
    pedigrees = evolve(pedigrees, tests={"BRCA2": np.where(np.arange(8) == 1, result, GeneTest.UNTESTED)})
    exact = predicted(pedigrees, people=[1, 3, 5, 7], model=model_of("boadicea-2014"))
    monkeypatch.setattr(loops, "MAX_EXACT_WORK", 0)
    thinned = predicted(pedigrees, people=[1, 3, 5, 7], model=model_of("boadicea-2014"))
    assert not np.array_equal(thinned.values, exact.values)
    np.testing.assert_allclose(thinned.values, exact.values, rtol=1e-3)
    np.testing.assert_allclose(thinned.extras["p_BRCA2"], exact.extras["p_BRCA2"], atol=1e-4)


def test_a_family_with_too_many_loops_is_refused_by_name_and_the_next_is_scored():
    two = inbred(12).take(np.array([0, 0]))
    unrelated = np.arange(len(two)) >= len(two) // 2
    two = evolve(two, father=np.where(unrelated, -1, two.father), mother=np.where(unrelated, -1, two.mother))
    found = predicted(two, people=[3, len(two) - 1])
    assert found.reasons.labels().tolist() == [LOOPS_TOO_COSTLY, ""]
    assert "family F0, the interlocking loops run through p2, p3, p4" in found.details.labels()[0]
    assert np.isnan([found.values[0, 0], found.extras["p_BRCA1"][0]]).all()
    assert found.values[0, 1] > 0


def test_impossible_data_on_a_loop_have_no_likelihood(monkeypatch):
    evidence = np.ones((8, 3, 1))
    evidence[:2, 1:] = evidence[7, 0] = 0
    for most in (loops.MAX_EXACT_WORK, 0):
        monkeypatch.setattr(loops, "MAX_EXACT_WORK", most)
        assert peel(ONE_GENE, inbred(2), FOUNDERS[None], evidence, np.arange(8)).log_likelihoods == -np.inf
