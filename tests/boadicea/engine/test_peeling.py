import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riskbench_boadicea.engine.genetics import Genetics
from riskbench_boadicea.engine.peeling import peel
from riskbench_boadicea.testing import pedigrees
from tests.boadicea.engine.enumeration import enumerated
from tests.boadicea.engine.families import linked

ONE_GENE = Genetics.of(1, 0)
COMMON = ONE_GENE.founders(np.array([0.1]))


def test_a_carrier_child_of_untested_parents():
    # Alleles have frequency 0.1, so the child is a carrier with probability 1 - 0.9^2 = 0.19. That
    # probability is 0.1, 0.55 or 1 given a father with 0, 1 or 2 copies, whose priors are .81, .18, .01.
    evidence = np.array([[1, 1, 1], [1, 1, 1], [0, 1, 1]], dtype=float)[..., None]
    peeled = peel(ONE_GENE, linked([-1, -1, 0], [-1, -1, 1]), COMMON[None], evidence, np.array([0, 2]))
    assert np.exp(peeled.log_likelihoods) == pytest.approx([0.19])
    expected = np.array([[0.081, 0.099, 0.01], [0, 0.18, 0.01]]) / 0.19
    np.testing.assert_allclose(peeled.posteriors[..., 0], expected, atol=1e-15)


@pytest.mark.parametrize(("genes", "loci", "most"), [(1, 0, 9), (2, 0, 6), (1, 1, 5)])
@settings(max_examples=40)
@given(data=st.data(), seed=st.integers(0, 10**6))
def test_peeling_agrees_with_enumeration(genes, loci, most, data, seed):
    drawn = data.draw(pedigrees(max_families=2, max_people=most))
    genetics, random = Genetics.of(genes, loci), np.random.default_rng(seed)
    founders = np.array([genetics.founders(random.uniform(0.05, 0.3, genes)) for _ in drawn.family_ids])
    evidence = random.random((len(drawn), *founders.shape[1:]))
    evidence[:, 1:][random.random(evidence[:, 1:].shape) < 0.2] = 0
    evidence[random.random(len(drawn)) < 0.3] = 1
    asked = np.flatnonzero(random.random(len(drawn)) < 0.7)

    peeled = peel(genetics, drawn, founders, evidence, asked)

    expected = np.empty_like(evidence)
    for each, found in enumerate(peeled.log_likelihoods):
        people, alone = drawn.family == each, drawn.take(np.array([each]))
        expected[people], likelihood = enumerated(genetics, alone, founders[each], evidence[people])
        assert found == pytest.approx(np.log(likelihood), abs=1e-10)
    np.testing.assert_allclose(peeled.posteriors, expected[asked], atol=1e-12)


@pytest.mark.parametrize(
    ("father", "mother"),
    [
        pytest.param([-1, -1] + [0] * 3000, [-1, -1] + [1] * 3000, id="one sibship"),
        pytest.param([-1] * 1501 + [0] * 1500, [-1] * 1501 + list(range(1, 1501)), id="one father"),
        pytest.param([-1] * 501 + list(range(500, 1000)), [-1] * 501 + list(range(500)), id="one line"),
    ],
)
def test_thousands_of_unlikely_observations_do_not_underflow(father, mother):
    size = len(father)
    evidence = np.full((size, 3, 1), 1e-200)
    peeled = peel(ONE_GENE, linked(father, mother), COMMON[None], evidence, np.arange(size))
    assert peeled.log_likelihoods[0] == pytest.approx(size * np.log(1e-200), rel=1e-12)
    np.testing.assert_allclose(peeled.posteriors, np.broadcast_to(COMMON, evidence.shape), atol=1e-10)


def test_impossible_data_spoil_only_their_own_family():
    trios = linked([-1, -1, 0, -1, -1, 3], [-1, -1, 1, -1, -1, 4], starts=[0, 3, 6])
    evidence = np.array([[1, 0, 0], [1, 0, 0], [0, 1, 1], *[[1, 1, 1]] * 3], dtype=float)[..., None]
    peeled = peel(ONE_GENE, trios, np.array([COMMON, COMMON]), evidence, np.arange(6))
    assert peeled.log_likelihoods.tolist() == [-np.inf, pytest.approx(0)]
    np.testing.assert_allclose(peeled.posteriors[5], COMMON)
