import numpy as np
import pytest
from scipy import linalg, special, stats

from riskbench.stats.regression.design import Design
from riskbench.stats.regression.logistic import logistic_fit


def test_the_corrections_equal_bell_and_mccaffreys_formulas_on_whole_matrices():
    rng = np.random.default_rng(1)
    cluster = np.repeat(np.arange(6), [5, 10, 15, 20, 40, 70])
    x = rng.normal(size=len(cluster)) + rng.normal(size=6)[cluster]
    y = rng.random(len(x)) < special.expit(x)
    fit = logistic_fit(Design(("x",), x[:, None]), y, cluster=cluster, robust=True)

    # The fit as least squares on rows that are scaled to variance 1.
    design = np.column_stack([x, np.ones(len(x))])
    risk = special.expit(design @ fit.coefficients)
    scale = np.sqrt(risk * (1 - risk))
    design, residuals = design * scale[:, None], (y - risk) / scale
    solver = np.linalg.pinv(design)
    annihilator = np.eye(len(x)) - design @ solver
    loadings = np.zeros((6, len(x)))
    for number, loading in enumerate(loadings):
        rows = cluster == number
        loading[rows] = np.linalg.solve(linalg.sqrtm(annihilator[np.ix_(rows, rows)]), solver[0, rows])
    se = np.linalg.norm(loadings @ residuals)
    eigenvalues = np.linalg.eigvalsh(loadings @ annihilator @ loadings.T)
    freedom = eigenvalues.sum() ** 2 / np.square(eigenvalues).sum()

    row = fit.ratios()[0]
    assert np.log(row["upper"] / row["ratio"]) == pytest.approx(stats.t.ppf(0.975, freedom) * se)
    assert row["p_value"] == pytest.approx(2 * stats.t.sf(row["estimate"] / se, freedom))
    assert fit.wald(["x"])["p_value"] == pytest.approx(row["p_value"])
    assert row["se"] < se


def test_a_term_that_rests_on_few_events_has_few_degrees_of_freedom():
    rng = np.random.default_rng(2)
    x, rare = rng.normal(size=20_000), np.arange(20_000) < 100
    y = rng.random(len(x)) < 0.05
    fit = logistic_fit(Design(("x", "rare"), np.column_stack([x, rare])), y, robust=True)
    assert fit.freedom[0] > 500
    assert fit.freedom[1] == pytest.approx(2 * y[rare].sum(), rel=0.2)
