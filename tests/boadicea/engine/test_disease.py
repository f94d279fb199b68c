import numpy as np
import pytest
from attrs import evolve

from riskbench_boadicea.pedigree import Cancer, Finding, GeneTest, Sex
from tests.boadicea.engine.families import daughter, family, model_of, predicted, risk

YES, NO = Finding.YES, Finding.NO
HER = {"age": 40}


def odds(pedigrees, gene="BRCA1", **others):
    """Of carrying that gene, against carrying none."""
    found = predicted(pedigrees, **others).extras
    return found[f"p_{gene}"][0] / (1 - sum(found.values())[0])


def test_a_history_has_the_likelihood_of_its_definition():
    disease = model_of().disease
    breast, ovary, pancreas = (
        disease.sites[name].by_cohort.yearly[4] for name in ("breast_female", "ovary", "pancreas_female")
    )
    her = family(her={"born": 1959, "age": 70.5, "breast": 41.7, "contralateral": 50, "ovarian": 60})
    expected = (
        np.exp(-breast[:41].sum(0)) * -np.expm1(-breast[41])
        * np.exp(-breast[41:50].sum(0) / 2) * -np.expm1(-breast[50] / 2)
        * np.exp(-ovary[:60].sum(0)) * -np.expm1(-ovary[60])
        * np.exp(-pancreas[:70].sum(0) - pancreas[70] / 2)
    )  # fmt: skip
    np.testing.assert_allclose(np.exp(disease.log_histories(her, np.array([0]), her.age)[0]), expected)


def test_follow_up_and_diagnoses_stop_at_80():
    assert risk(daughter(HER, {"age": 95, "breast": 80})) == pytest.approx(risk(daughter(HER, {"age": 80})))


@pytest.mark.parametrize("mother", [{"age": 70, "born": np.nan}, {}, {"age": 70, "sex": Sex.UNKNOWN}])
def test_a_relative_without_dates_or_sex_tells_nothing(mother):
    assert risk(daughter(HER, mother)) == pytest.approx(risk(family(her=HER)))


def test_an_unknown_status_is_not_taken_for_unaffected():
    pedigrees = daughter(HER, {"age": 75})
    unknown = Cancer(np.array([NO, Finding.UNKNOWN, Finding.UNKNOWN]), np.full(3, np.nan))
    without = evolve(pedigrees, cancers=dict.fromkeys(pedigrees.cancers, unknown))
    assert risk(pedigrees) < risk(without) == pytest.approx(risk(family(her=HER)))


@pytest.mark.parametrize("cancer", ["breast", "prostate", "pancreatic"])
def test_a_fathers_cancer_points_to_brca2(cancer):
    affected, well = (daughter(HER, father={"age": 55, **history}) for history in ({cancer: 55}, {}))
    assert odds(affected, "BRCA2") > 2 * odds(well, "BRCA2")


def test_a_diagnosis_at_an_age_without_registered_cases_is_possible():
    found = risk(
        daughter(HER, {"age": 30, "ovarian": 1, "born": 1910}), model=model_of(population="australia")
    )
    assert 0 < found < 1


def test_a_negative_search_scales_the_odds_by_what_it_misses():
    untested, searched = family(her=HER), family(her={**HER, "BRCA1": GeneTest.SEARCH_NEGATIVE})
    assert odds(searched) / odds(untested) == pytest.approx(1 - 0.89)
    assert odds(searched, model=model_of(sensitivity_BRCA1="0.5")) / odds(untested) == pytest.approx(0.5)
    assert odds(family(her={**HER, "BRCA1": GeneTest.DIRECT_NEGATIVE})) == 0


def test_a_carriers_newborn_daughter_has_even_odds():
    found = predicted(daughter({"age": 0}, {"born": np.nan, "BRCA1": GeneTest.DIRECT_POSITIVE}))
    assert found.extras["p_BRCA1"][0] == pytest.approx(0.5, abs=1e-3)


def test_identical_twins_share_their_genes():
    twins = daughter(
        {**HER, "twin": "her"},
        twin={**HER, "parents": "father mother", "twin": "her", "PALB2": GeneTest.SEARCH_POSITIVE},
    )
    found = predicted(twins, people=[0, 3])
    assert found.extras["p_PALB2"] == pytest.approx([1, 1])
    assert found.values[0, 0] == pytest.approx(found.values[0, 1])


def test_one_ashkenazi_member_changes_the_founders_frequencies():
    found = predicted(daughter({"age": 0}, father={"ashkenazi": True}))
    assert found.extras["p_BRCA1"][0] == pytest.approx(1 - (1 - 0.008) ** 2)
    assert "Ashkenazi allele frequencies were used" in found.notes


@pytest.mark.parametrize(
    ("markers", "brca1_share"),
    [
        ({"ER": YES}, 1 - 0.8201),
        ({"ER": NO, "PR": NO}, 0.8201),
        ({"ER": NO, "HER2": YES}, 0.8201 * (1 - 0.8799)),
        ({"ER": NO, "PR": NO, "HER2": NO, "CK14": YES}, 0.8201 * 0.8799),
        ({"ER": NO, "PR": NO, "HER2": NO, "CK14": YES, "CK56": YES}, 0.8201 * 0.8799 * 0.49),
    ],
)
def test_markers_weigh_each_gene_by_its_share_of_such_tumours(markers, brca1_share):
    disease, plain = model_of().disease, {"age": 22, "breast": 22}
    pair = family(typed={**plain, **markers}, untyped=plain)
    typed, untyped = disease.evidence(pair, np.zeros((2, 9, 7)))[:, :9, 0]
    assert typed[1] / untyped[1] == pytest.approx(brca1_share)


def test_markers_average_over_all_cases_to_the_populations_share():
    disease = model_of().disease
    her = family(her={"age": 22, "breast": 22, "ER": NO, "PR": NO, "HER2": NO})
    by_class = disease.evidence(her, np.zeros((1, 9, 7)))[0, :9, 0]
    assert by_class @ disease.predicted.cases[7, 22] == pytest.approx(0.4615 * 0.6582)


@pytest.mark.parametrize(
    ("father", "note"),
    [
        ({"BRIP1": GeneTest.SEARCH_POSITIVE}, "a BRIP1 test was ignored"),
        ({"breast": 50, "ER": YES}, "a tumour marker"),
        ({"breast": 50, "contralateral": 55}, "a diagnosis (contralateral) was ignored"),
        ({"colorectal": 50}, "a diagnosis (colorectal) was ignored"),
        ({"BRCA1": GeneTest.SEARCH_POSITIVE, "ATM": GeneTest.SEARCH_POSITIVE}, "only the first gene"),
    ],
)
def test_what_the_model_cannot_use_is_reported(father, note):
    assert note in "; ".join(predicted(daughter(HER, father={"age": 60, **father})).notes)
    assert note not in "; ".join(predicted(daughter(HER, {"age": 60, "breast": 50, "ER": YES})).notes)
