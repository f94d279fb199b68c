"""The three specs, against sums worked from Tables 2 and 4."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import riskbench

EOC, NO_SNPS, ABSOLUTE = map(riskbench.load_model, ("eoc", "eoc-no-snps", "eoc-absolute"))
SNPS = [name for name in EOC.spec.inputs if name not in NO_SNPS.spec.inputs]
WOMAN = {
    "age": 45,
    "relatives_ovarian": 2,
    "relatives_breast": 0,
    "endometriosis": 0,
    "tubal_ligation": 1,
    "bmi": 24,
    "aspirin": "low",
    "age_menarche": 13,
    "postmenopausal": 0,
    "hysterectomy": 0,
    "mht": "none",
    "oc_months": 36,
    "births": 2,
    "pregnancies": 3,
    "age_last_birth": 31,
    "breastfeeding_months": 9,
    **dict.fromkeys(SNPS, 0),
    "rs7651446": 2,
}
NO_BIRTH = {"births": 0, "age_last_birth": None, "breastfeeding_months": None}


def predicted(*changes, model=EOC, base=WOMAN, **options):
    women = pd.DataFrame([dict.fromkeys(EOC.spec.inputs) | base | change for change in changes])
    return riskbench.predict(model, women, **options)


def scores(*changes, **options):
    return predicted(*changes, **options)["score"].to_numpy()


def test_a_woman_term_by_term():
    young = 0.0308 * 45 + 1.3687 - 0.4349 + 0.0252 * 24 - 0.3338 - 0.0891 * 13 - 0.219 - 0.1275 * 6
    young += -0.1227 * 2 - 0.1005 - 0.0148 * 31 - 0.3251 - 0.0079 * 9 + 0.266 * 2
    old = -0.0067 * 50 + 0.4949 - 0.2668 + 0.0023 * 24 - 0.2982 + 0.0067 * 13 - 0.0069 - 0.0546 * 6
    old += -0.0644 * 2 - 0.0719 - 0.005 * 31 - 0.0342 - 0.0091 * 9 + 0.2974 * 2
    found = predicted({}, {"age": 50}, explain=True)
    assert found["score"].tolist() == pytest.approx([young, old], abs=1e-12)
    assert found["stratum"].tolist() == ["under 50", "from 50"]
    assert found["term_root_oc_months"][0] == pytest.approx(-0.1275 * 6)
    assert found.filter(like="term_").sum(axis=1).tolist() == pytest.approx([young, old])


def test_birth_terms_apply_only_to_mothers():
    found = predicted({}, NO_BIRTH, {"births": 0})
    lost = 0.1227 * 2 - 0.1005 * 2 + 0.0148 * 31 + 0.3251 + 0.0079 * 9
    assert (found["score"][1:] - found["score"][0]).tolist() == pytest.approx([lost, lost])
    assert "average" not in found["note"][1]
    assert "no birth, so" in found["note"][2]


@pytest.mark.parametrize(
    ("reading", "expected"),
    [
        ("A", [-0.7656, 0.1682, 1.2814, 1.5661, -2.1774]),
        ("B", [-0.7656, 0.1682, 0.6840, 1.5661, -1.3769]),
        ("C", [-0.7656, 0.1682, 0.6840, 1.7343, 0.0727]),
    ],
)
def test_readings_of_the_hormone_rows(reading, expected):
    groups = [("none", 0), ("none", 1), ("other", 0), ("other", 1), ("estrogen", 0), ("estrogen", 1)]
    changes = [{"mht": mht, "hysterectomy": hysterectomy} for mht, hysterectomy in groups]
    found = scores(*changes, options={} if reading == "C" else {"hormone_reading": reading})
    assert found[1:] - found[0] == pytest.approx(expected)


def test_exactly_the_women_whose_score_depends_on_the_reading_are_flagged():
    changes = [
        {"mht": mht, "hysterectomy": h} for mht in ("none", "other", "estrogen", None) for h in (0, 1, None)
    ]
    changes += [{"mht": None, "ever_mht": ever} for ever in (0, 1)]
    readings = [scores(*changes, options={"hormone_reading": reading}) for reading in "ABC"]
    flagged = predicted(*changes)["note"].str.contains("how Table 4 is read", na=False)
    assert flagged.tolist() == (np.ptp(readings, axis=0) > 1e-12).tolist()


def test_unknowns_are_averaged_on_the_odds_scale_over_the_controls():
    known, ligation, snp = scores({}, {"tubal_ligation": None}, {"rs7651446": None})
    assert ligation - known == pytest.approx(0.4349 + math.log((5109 + 1585 * math.exp(-0.4349)) / 6694))
    mean = np.average(np.exp(0.266 * np.arange(3)), weights=[5070, 527, 15])
    assert snp - known == pytest.approx(math.log(mean) - 2 * 0.266)


def test_unknown_hormone_therapy_is_averaged_over_women_of_her_age_group():
    young, young_unknown, old, old_unknown = scores({}, {"mht": None}, {"age": 50}, {"age": 50, "mht": None})
    mean = np.average(np.exp([0, 1.7343, 0.1682]), weights=[2240, 52, 146])
    assert young_unknown - young == pytest.approx(math.log(mean))
    mean = np.average(np.exp([0, -0.1107 - 0.182, -0.182]), weights=[4540 - 2240, 952.6 - 52, 1985.4 - 146])
    assert old_unknown - old == pytest.approx(math.log(mean))


def test_months_are_averaged_given_ever_or_never():
    months = stats.gamma((74.7 / 69.4) ** 2, scale=69.4**2 / 74.7)
    user = (
        math.exp(-0.219) * integrate.quad(lambda m: months.pdf(m) * math.exp(-0.1275 * m**0.5), 0, np.inf)[0]
    )
    never, *found = scores({"oc_months": 0}, *({"oc_months": None, "ever_oc": ever} for ever in (0, 1, None)))
    assert np.exp(found - never) == pytest.approx([1, user, (2176 + 5341 * user) / 7517], rel=1e-4)

    never, *found = scores(
        {"breastfeeding_months": 0},
        *({"breastfeeding_months": None, "ever_breastfed": e} for e in (0, 1, None)),
    )
    nursed = math.exp(-0.3251) * (1 + 0.0079 * 16.3**2 / 14.2) ** -((14.2 / 16.3) ** 2)
    share = 3250 / 6385 / (1 - math.exp(-2.2))
    assert np.exp(found - never) == pytest.approx([1, nursed, 1 - share + share * nursed], rel=1e-4)


def test_unknown_births_are_averaged_given_the_rest():
    unknown = NO_BIRTH | {"births": None}
    never, implied = scores(NO_BIRTH | {"pregnancies": 0}, unknown | {"pregnancies": 0})
    assert implied == pytest.approx(never)
    # One pregnancy and an age at the last birth can only mean one birth.
    one, implied = scores({"pregnancies": 1, "births": 1}, {"pregnancies": 1, "births": None})
    assert implied == pytest.approx(one)


def test_an_unusual_history_with_a_gap_is_still_scored():
    many = {"births": 14, "pregnancies": 25, "age_last_birth": 43.5}
    never, unknown, long = scores(*(many | {"breastfeeding_months": months} for months in (0, None, 20)))
    assert long < unknown < never


def test_without_snps_is_the_full_model_with_genotypes_unknown():
    changes = [{}, {"age": 70, "births": None}]
    averaged = scores(*(change | dict.fromkeys(SNPS) for change in changes))
    assert scores(*changes, model=NO_SNPS) == pytest.approx(averaged, abs=1e-11)
    assert len(SNPS) == 17


def test_scope():
    outside = [
        {"age": 29},
        {"oophorectomy": 1},
        {"race": "black"},
        {"prior_breast_cancer": 1},
        {"sex": "male"},
    ]
    found = predicted({"age": 30}, *outside)
    assert found["score"].notna().tolist() == [True] + [False] * len(outside)
    assert found["reason"][1:].str.startswith("the model requires: ").all()


def test_a_woman_of_whom_only_age_is_known_has_the_incidence_of_women_with_ovaries():
    found = predicted({"age": 45}, {"age": 70}, model=ABSOLUTE, base={}, horizons=5, kind="net")["risk_5"]
    assert -np.log1p(-found.to_numpy()) / 5 * 1e5 == pytest.approx(
        [15.618 / (1 - 0.098), 46.957 / (1 - 0.286)]
    )


def test_absolute_risk_switches_coefficients_at_50_and_allows_for_death():
    def step(incidence, deaths, ratio, years):
        own, total = incidence * ratio / 1e5, (incidence * ratio + deaths) / 1e5
        return own / total * -math.expm1(-total * years), math.exp(-total * years)

    young, old = (math.exp(log) * 7189 / (6987 + 202 * math.exp(log)) for log in (1.3687, 0.4949))
    before, alive = step(15.618 / (1 - 0.098), 251.6, young, 3)
    after, _ = step(22.081 / (1 - 0.143), 367.9, old, 2)
    found = predicted({"age": 47, "relatives_ovarian": 1}, model=ABSOLUTE, base={}, horizons=5)
    assert found["risk_5"][0] == pytest.approx(before + alive * after)


@pytest.mark.parametrize(("age", "share"), [(35, 0.03735), (45, 0.1047)])
def test_a_factor_is_set_against_women_of_the_same_decade(age, share):
    changes = [{"hysterectomy": had} for had in (0, None)]
    found = predicted(*changes, model=ABSOLUTE, base={"age": age, "mht": "none"}, horizons=1, kind="net")
    without, unknown = -np.log1p(-found["risk_1"])
    assert unknown / without == pytest.approx(1 - share + share * math.exp(-0.7656), rel=1e-4)


def test_a_child_may_give_shares_in_place_of_a_table(tmp_path):
    (tmp_path / "local.yaml").write_text(
        "{name: local, title: Local, extends: eoc-absolute,"
        " numbers: {population: {tubal_ligation: {shares: {no: 0, yes: 1}}}}}"
    )
    risks = predicted({"tubal_ligation": 1}, {}, model=tmp_path / "local.yaml", base={"age": 45})["risk_5"]
    assert risks[0] == pytest.approx(risks[1])
