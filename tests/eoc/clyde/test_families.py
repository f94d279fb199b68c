import numpy as np
import pytest
from scipy import stats

from riskbench_eoc.clyde.families import FAMILIES, NO_LIMIT, Conditional

ETA, SCALE = 0.4, 1.5


def cut(distribution, lower, upper):
    mass = distribution.sf(lower) - distribution.sf(upper)
    return (
        lambda x: distribution.logpdf(x) - np.log(mass),
        lambda x: (distribution.sf(lower) - distribution.sf(x)) / mass,
    )


CONTINUOUS = [
    ("gaussian", -NO_LIMIT, NO_LIMIT, stats.norm(ETA, SCALE)),
    ("gaussian", 0.0, 3.0, stats.norm(ETA, SCALE)),
    ("gaussian", 20.0, NO_LIMIT, stats.norm(ETA, SCALE)),
    ("student_t", -NO_LIMIT, NO_LIMIT, stats.t(4, ETA, SCALE)),
    ("student_t", 1.0, 6.0, stats.t(4, ETA, SCALE)),
]
COUNTS = [
    ("bernoulli", 0, 1, stats.bernoulli(1 / (1 + np.exp(-ETA)))),
    ("binomial", 0, 5.0, stats.binom(5, 1 / (1 + np.exp(-ETA)))),
    ("poisson", 0, NO_LIMIT, stats.poisson(np.exp(ETA))),
]


def drawn(name, lower, upper):
    conditional = Conditional(np.full(4000, ETA), np.log(SCALE), lower, upper)
    return conditional, FAMILIES[name].draw(conditional, np.random.default_rng(1))


@pytest.mark.parametrize(("name", "lower", "upper", "distribution"), CONTINUOUS)
def test_truncated_densities_and_draws_are_scipys(name, lower, upper, distribution):
    conditional, values = drawn(name, lower, upper)
    log_density, cdf = cut(distribution, lower, upper)
    np.testing.assert_allclose(
        FAMILIES[name].density(values, conditional).log, log_density(values), atol=1e-9
    )
    assert stats.kstest(values, cdf).pvalue > 0.01


@pytest.mark.parametrize(("name", "lower", "upper", "distribution"), COUNTS)
def test_counts_are_scipys_but_for_the_factorial_of_the_value(name, lower, upper, distribution):
    conditional, values = drawn(name, lower, upper)
    factorials = np.cumprod([1, *range(1, 20)], dtype=float)[values.astype(int)]
    np.testing.assert_allclose(
        np.exp(FAMILIES[name].density(values, conditional).log) / factorials, distribution.pmf(values)
    )
    assert values.mean() == pytest.approx(distribution.mean(), abs=0.06)


@pytest.mark.parametrize(("name", "lower", "upper", "_"), CONTINUOUS + COUNTS)
def test_derivatives_are_numerical_ones(name, lower, upper, _):
    conditional, values = drawn(name, lower, upper)
    density = FAMILIES[name].density(values, conditional)
    for field, score in (("eta", density.d_eta), ("log_scale", density.d_log_scale)):
        up, down = (
            FAMILIES[name]
            .density(values, conditional._replace(**{field: getattr(conditional, field) + step}))
            .log
            for step in (1e-5, -1e-5)
        )
        np.testing.assert_allclose((up - down) / 2e-5, score, atol=1e-6, rtol=1e-6)
