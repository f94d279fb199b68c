import numpy as np
import pytest

from riskbench import load_model
from riskbench_boadicea.engine.factors import bin_weights
from tests.boadicea.engine.families import daughter, family, predicted, risk

ALONE = family(her={"age": 52})


def yearly_ratio(age, first, second):
    """Of two women's risks over the next day, before which no factor has yet told them apart."""
    her = family(her={"age": age})
    return risk(her, 1 / 365, **first) / risk(her, 1 / 365, **second)


@pytest.mark.parametrize(
    ("age", "name", "value", "reference", "expected"),
    [
        (20, "age_menarche", 10.9, 13, 1.19),
        (20, "age_menarche", 15.5, 13.9, 0.92),
        (20, "births", 5, 0, 0.71),
        (30, "age_first_birth", 30, 19, 1.24),
        (29, "age_first_birth", 30, 19, 1),
        (45, "oc_use", "current", "never", 1.33),
        (55, "oc_use", "current", "never", 1.12),
        (55, "mht_use", "current_other", "former", 2.19),
        (20, "bmi", 30, 18.5, 0.74),
        (20, "alcohol", 45, 0, 1.46),
        (45, "age_menopause", 45, 54, 0.86),
        (20, "density", "d", "b", 3.33),
        (20, "height", 170 + 6.452, 170, np.exp(0.1013)),
    ],
)
def test_a_factor_has_its_published_relative_risk(age, name, value, reference, expected):
    assert yearly_ratio(age, {name: value}, {name: reference}) == pytest.approx(expected, rel=1e-4)


def test_hormone_therapy_acts_for_five_years():
    def in_year(year, use):
        before, after = (1 - risk(ALONE, years, mht_use=use) for years in (year - 1.0, year + 0.0))
        return np.log(before / after)

    assert in_year(5, "current_other") / in_year(5, "never") > 2
    assert in_year(6, "current_other") / in_year(6, "never") < 1


def test_averaged_over_density_the_risk_is_that_of_a_woman_whose_density_is_unknown():
    young = family(her={"age": 20})
    risks = predicted(young, 60.0, people=[0] * 4, density=list("abcd")).values[0]
    assert risks @ [0.042, 0.297, 0.517, 0.143] == pytest.approx(risk(young, 60.0), rel=5e-3)


@pytest.mark.parametrize(
    ("age", "shares"), [(52, [0.071, 0.406, 0.435, 0.087]), (70, [0.141, 0.533, 0.294, 0.031])]
)
def test_density_is_set_against_women_of_the_age_at_which_it_was_recorded(age, shares):
    her = family(her={"age": age})
    for years, start in ((10.0, {}), (60.0, {"age": 20})):
        risks = predicted(her, years, people=[0] * 4, density=list("abcd"), **start).values[0]
        assert np.average(risks, weights=shares) == pytest.approx(risk(her, years, **start), rel=0.015)


def test_factors_of_breast_cancer_leave_ovarian_risk_alone(tmp_path):
    path = tmp_path / "ovary.yaml"
    path.write_text("{name: ovary, title: Ovarian risk, extends: boadicea, numbers: {predicts: ovary}}")
    model = load_model(path)
    found = predicted(ALONE, model=model, density="d", births=0, height=185, prs_z=2, prs_alpha=0.5)
    assert (found.outcome, found.values[0, 0]) == ("ovarian_cancer", risk(ALONE, model=model))
    assert "density was ignored: this model does not use it" in found.notes
    assert not any("average" in note for note in found.notes)


def test_averaged_over_the_polygenic_score_the_risk_is_that_without_one():
    young, (z, weights) = family(her={"age": 0}), np.polynomial.hermite_e.hermegauss(21)
    risks = predicted(young, 80.0, people=[0] * 21, prs_z=z, prs_alpha=0.5).values[0]
    assert np.all(np.diff(risks) > 0)
    assert np.average(risks, weights=weights) == pytest.approx(risk(young, 80.0), rel=1e-5)


def test_a_score_that_explains_nothing_changes_nothing_and_one_that_explains_all_fixes_the_level():
    assert risk(ALONE, prs_z=2, prs_alpha=0) == pytest.approx(risk(ALONE))
    assert bin_weights(np.array([0.25, 0.5, 0.25]), np.array([0.7]), np.zeros(1)).tolist() == [[0, 0, 4]]


def test_a_score_without_its_alpha_is_reported():
    found = predicted(ALONE, prs_z=2)
    assert found.values[0, 0] == risk(ALONE)
    assert "the polygenic score was ignored: it needs both z and alpha" in found.notes


def test_a_womans_factors_do_not_reach_her_relatives():
    pedigrees = daughter({"age": 40}, {"age": 65})
    together = predicted(pedigrees, people=[0, 2], height=[190, np.nan], prs_z=[3, np.nan], prs_alpha=0.5)
    assert together.values[0, 1] == pytest.approx(risk(pedigrees, people=[2]))
