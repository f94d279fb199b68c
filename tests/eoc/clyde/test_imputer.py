"""With the parameters held fixed, imputed values follow the distributions that Bayes's rule gives."""

import numpy as np
import pytest
from scipy.special import logit

import riskbench
from riskbench.config.structure import structure
from riskbench.config.tree import tree_of
from riskbench_eoc.clyde.covariate import Covariate
from riskbench_eoc.clyde.imputer import Imputer
from riskbench_eoc.clyde.matrix import DataMatrix
from riskbench_eoc.clyde.sequence import Sequencer

WOMEN = 4000


def settled(known, covariates, parameters, outcome=lambda row: 0):
    """The values of many like women after some steps. `outcome` gives the log likelihood of theirs."""
    sequencer = Sequencer({name: np.full(WOMEN, value) for name, value in known.items()}, WOMEN)
    for name, covariate in covariates.items():
        sequencer.declare(name, structure(tree_of(covariate), Covariate))
    matrix = DataMatrix(sequencer.columns, ())
    imputer = Imputer(sequencer.steps, matrix, np.random.default_rng(1))
    now, proposed = (dict(zip(matrix.row, each, strict=True)) for each in (imputer.values, imputer.proposal))
    with np.errstate(all="ignore"):
        imputer.set_parameters([np.array([*each, 0.0]) for each in parameters])
        imputer.start(tune=False)
        for _ in range(40):
            imputer.propose()
            imputer.decide(outcome(proposed) - outcome(now))
    return now


def test_an_imputed_value_is_conditional_on_a_later_covariate_and_on_the_outcome():
    # Prior odds 1 to 4; b is 3 times as likely given a, and the outcome twice: odds 6 to 4.
    values = settled(
        {"a": np.nan, "b": 1.0},
        {"a": {"distribution": "bernoulli"}, "b": {"distribution": "bernoulli", "given": ["a"]}},
        [[logit(0.2)], [logit(0.25), logit(0.75) - logit(0.25)]],
        lambda row: np.log(2) * row["a"],
    )
    assert values["a"].mean() == pytest.approx(0.6, abs=0.025)


def test_pregnancies_given_births_are_births_plus_a_thinned_poisson():
    values = settled(
        {"pregnancies": np.nan, "births": 3.0},
        {
            "pregnancies": {"distribution": "poisson"},
            "births": {"distribution": "binomial", "trials": "pregnancies"},
        },
        [[np.log(3)], [logit(0.7)]],
    )
    assert values["pregnancies"].min() == 3
    assert values["pregnancies"].mean() == pytest.approx(3 + 3 * 0.3, abs=0.05)


@pytest.mark.parametrize(("months", "share"), [(5.0, 1), (0.0, 0), (np.nan, 0.5)])
def test_a_duration_and_whether_it_applies_agree(months, share):
    values = settled(
        {"ever": np.nan, "months": months},
        {
            "ever": {"distribution": "bernoulli"},
            "months": {"distribution": "gaussian", "when": "ever", "lower": 0},
        },
        [[0], [1]],
    )
    assert values["ever"].mean() == pytest.approx(share, abs=0.025)
    np.testing.assert_array_equal(values["months"] > 0, values["ever"] == 1)


def test_a_site_that_never_asked_follows_the_mean_of_the_others():
    random, site = np.random.default_rng(1), np.arange(3000) % 3
    used = np.where(site == 2, np.nan, random.random(3000) < np.where(site, 0.1, 0.3))
    sequencer = Sequencer({"site": riskbench.Categories(site, ("A", "B", "C")), "used": used}, 3000)
    sequencer.declare("used", Covariate(distribution="bernoulli", given=(riskbench.Expression("site"),)))
    imputer = Imputer(sequencer.steps, DataMatrix(sequencer.columns, ()), random)
    imputer.start(tune=True)
    imputer.tune()
    for _ in range(5):
        imputer.update_parameters(adapting=False)
    intercept, a, b, c, _ = imputer.samplers[0].parameters
    assert intercept + np.array([a, b]) == pytest.approx(logit([0.3, 0.1]), abs=0.3)
    assert c == pytest.approx((a + b) / 2)
