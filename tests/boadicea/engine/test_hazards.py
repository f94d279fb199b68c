import numpy as np
import pytest

from riskbench_boadicea.engine.factors import FactorDistribution
from tests.boadicea.engine.families import model_of


def hazard_among_the_unaffected(shares, yearly, axes):
    """`yearly` has age first; the mean is over `axes`."""
    free = shares * np.exp(yearly - np.cumsum(yearly, axis=0))
    return (free * yearly).sum(axis=axes) / free.sum(axis=axes)


@pytest.mark.parametrize("name", ["boadicea", "boadicea-2014"])
@pytest.mark.parametrize("population", ["uk", "australia", "usa"])
def test_the_population_has_the_incidence_given_and_carriers_their_multiple(name, population):
    for site in model_of(name, population=population).disease.sites.values():
        given = site.constraint
        for yearly, incidence in zip(site.by_cohort.yearly, given.incidence.yearly, strict=True):
            everyone = hazard_among_the_unaffected(given.at_birth, yearly, (1, 2))
            carriers = hazard_among_the_unaffected(given.at_birth, yearly, 2)[:, 1:]
            np.testing.assert_allclose(everyone, incidence, rtol=1e-10, atol=2e-12)
            np.testing.assert_allclose(carriers, given.relative_risks * incidence[:, None], atol=1e-9)


@pytest.mark.parametrize(
    "chosen", [["density"], ["hormone_therapy", "bmi", "menopause", "density", "parity"]]
)
def test_the_incidence_holds_over_every_joint_category_of_the_known_factors(chosen):
    disease, now = model_of().disease, np.array([52])
    known = np.array([[name in chosen for name in [*disease.numbers.risk_factors, "height"]]])
    shares, risks = np.ones(1), np.ones((1, 80))
    for factor in np.array(disease.factors)[known[0]]:
        shares = np.outer(shares, factor.shares_by_age[52]).ravel()
        risks = (risks[:, None] * factor.in_population(now)[0]).reshape(-1, 80)
    given = disease.predicted.constraint

    baselines, _ = given.solve(np.array([7]), FactorDistribution.of(disease.factors, known, now, 80))

    yearly = np.einsum("ca,al,za->aclz", baselines[0], given.polygene, risks)
    at_birth, incidence = given.at_birth[..., None] * shares, np.maximum(given.incidence.yearly[7], 1e-12)
    np.testing.assert_allclose(hazard_among_the_unaffected(at_birth, yearly, (1, 2, 3)), incidence, rtol=1e-3)
    carriers = hazard_among_the_unaffected(at_birth, yearly, (2, 3))[:, 1:]
    np.testing.assert_allclose(carriers.sum(axis=0), incidence @ given.relative_risks, rtol=1e-3)
    np.testing.assert_allclose(carriers, given.relative_risks * incidence[:, None], rtol=0.015)


def test_the_variance_loses_what_a_new_gene_explains():
    def variance(name, site, age):
        return np.log(model_of(name).disease.sites[site].constraint.polygene[age, 4]) ** 2 * 1.5

    assert variance("boadicea-2014", "breast_female", 40) == pytest.approx(4.83 - 0.05961 * 40)
    # PALB2: carriers c = 1 - (1 - 0.00064)^2 = 0.00127959, with relative risk 7.34 for men from 30.
    explained = np.log((1 + 0.00127959 * (7.34**2 - 1)) / (1 + 0.00127959 * 6.34) ** 2)
    assert variance("boadicea", "breast_male", 40) == pytest.approx(1.96 - explained)
    assert variance("boadicea", "breast_male", 29) == pytest.approx(1.96)
