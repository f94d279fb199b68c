import pytest

from riskbench import InputError, evaluate
from riskbench.config.structure import structure
from riskbench.config.tree import tree_of
from riskbench.study.settings import RiskGroups
from tests.study.studies import study


@pytest.mark.parametrize(
    "written", ["deciles", 1, {"width": 10}, {"cuts": [0.2, 0.1]}, {"quantiles": 5, "width": 0.1}]
)
def test_unusable_groups_are_refused(written):
    with pytest.raises(InputError):
        structure(tree_of(written), RiskGroups)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"horizons": [5, 10]}, r"models\.a\.column: one value cannot serve several horizons"),
        ({"horizons": [1826]}, "horizons are in years"),
        ({"horizons": []}, "give the years at which to compare"),
        ({"cuts": [1.67, 3]}, "expected rising fractions"),
        ({"cuts": {10: [0.1]}}, "nothing is given for the horizon 5"),
        ({"reference": "c"}, "reference: found 'c'"),
        ({"metrics": ["aucc"]}, "did you mean 'auc'"),
        ({"metrics": []}, "name at least one"),
        ({"censoring_strata": ["a"]}, "400 strata among 400 people"),
        ({"id": "a", "subgroups": ["a"]}, "a identifies people"),
        ({"cluster": "a", "subgroups": ["a"]}, "a identifies people"),
        ({"horizon": 5}, "did you mean 'horizons'"),
        ({"models": {"a": {"column": "a", "model": "gail"}}}, "either `model` or `column`"),
        ({"intercepts": {"folds": 5}}, "need a binary outcome"),
        ({"variations": {"v": {"horizons": [10]}}}, "it changes the horizon, so key `column` by horizon"),
        ({"variations": {"v": {"weight": "w"}}}, "in the variation 'v'"),
    ],
)
def test_a_mistaken_study_is_explained(women, keys, message):
    with pytest.raises(InputError, match=message):
        evaluate(study(**keys), women)
