import numpy as np
import pytest
from attrs import evolve

from riskbench import Categories, Dataset, InputError, predict, workers
from riskbench_boadicea.engine import scoring
from riskbench_boadicea.engine.model import IMPOSSIBLE
from riskbench_boadicea.pedigree import ATTACHMENT, GeneTest, Sex
from tests.boadicea.engine.enumeration import enumerated
from tests.boadicea.engine.families import dataset, daughter, family, model_of, predicted, risk

MOTHER = {"born": 1958, "age": 66, "breast": 45}


@pytest.mark.parametrize(("her", "scale"), [({"age": 40.25}, 1), ({"age": 40.25, "breast": 38}, 0.5)])
def test_the_risk_is_the_posterior_mean_over_states(her, scale):
    model, trio = model_of("boadicea-2014"), daughter(her, MOTHER)
    disease = model.disease
    evidence = disease.evidence(trio, disease.log_histories(trio, np.arange(3), trio.age))
    posteriors, _ = enumerated(disease.genetics, trio, disease.founders(trio)[0], evidence)
    yearly = disease.predicted.by_cohort.yearly[7][:, disease.genetics.classes]
    hazard = scale * (0.75 * yearly[40] + yearly[41] + 0.75 * yearly[42])
    assert risk(trio, 2.5, model=model) == pytest.approx(np.sum(posteriors[0] * -np.expm1(-hazard)))


def test_absolute_risk_is_net_risk_weighted_by_the_chance_of_being_alive():
    her, years = family(her={"age": 70}), np.linspace(0, 10, 401)
    net = predicted(her, years, people=[0] * len(years)).values[0]
    middle = years[1:] - 1 / 80
    alive = np.exp(-0.016656 * np.minimum(middle, 5) - 0.02974 * np.maximum(middle - 5, 0))
    assert risk(her, kind="absolute") == pytest.approx(np.diff(net) @ alive, rel=1e-4)


def test_a_new_age_replaces_hers_for_the_risk_but_not_for_her_carrier_probabilities():
    inputs = {"mht_use": "current_other", "bmi": 31}
    at_60, at_20 = (daughter({"age": age}, MOTHER) for age in (60, 20))
    reset = predicted(at_60, 60.0, age=20, **inputs)
    assert reset.values[0, 0] == pytest.approx(risk(at_20, 60.0, **inputs))
    assert reset.extras["p_BRCA1"] == pytest.approx(predicted(at_60, **inputs).extras["p_BRCA1"])


@pytest.mark.parametrize(
    ("her", "inputs", "reason"),
    [
        ({"age": 40, "sex": Sex.MALE}, {}, "female risks only"),
        ({"age": 40, "dead": True}, {}, "has died"),
        ({}, {}, "age is unknown"),
        ({"age": 40, "born": np.nan}, {}, "year of birth is unknown"),
        ({"age": 80}, {}, "aged 80 or more"),
        ({"age": 70.5}, {}, "the horizon passes age 80"),
        ({"age": 40, "ovarian": 39}, {}, "already diagnosed (ovarian)"),
        ({"age": 40, "breast": 30, "contralateral": 35}, {}, "already diagnosed (contralateral)"),
        ({"age": 40, "breast": 30}, {"age": 20}, "before the person's own diagnosis"),
        ({"age": 40}, {"mastectomy": 1}, "no mastectomy"),
    ],
)
def test_someone_who_gets_no_risk_gets_a_reason_and_carrier_probabilities(her, inputs, reason):
    found = predicted(daughter(her, MOTHER), **inputs)
    assert np.isnan(found.values[0, 0])
    assert reason in found.reasons.labels()[0]
    assert 0 < found.extras["p_BRCA1"][0] < 1


def test_a_horizon_may_reach_80_and_one_that_passes_it_costs_no_other():
    model, age = model_of(), 0.1 + 70.2
    found = model.predict(dataset(model, family(her={"age": age})), [80 - age, 10.0]).values[:, 0]
    assert found[0] > 0
    assert np.isnan(found[1])


def test_impossible_tests_give_a_reason():
    negative = {"BRCA1": GeneTest.DIRECT_NEGATIVE}
    found = predicted(daughter({"age": 40, "BRCA1": GeneTest.SEARCH_POSITIVE}, negative, negative))
    assert found.reasons.labels().tolist() == [IMPOSSIBLE]
    assert np.isnan(found.extras["p_BRCA1"][0])


def test_no_rows_give_no_predictions():
    model = model_of("boadicea-2014")
    nobody = dataset(model, family(her={"age": 40}))[np.array([False])]
    assert model.predict(nobody, [5.0]).values.shape == (1, 0)


def test_data_without_pedigrees_are_an_error():
    model = model_of()
    with pytest.raises(InputError, match="needs pedigrees"):
        model.predict(Dataset(1, model.spec.unknown_columns(1) | {"age": np.array([50.0])}), [5.0])


def test_targets_are_the_marked_or_all_the_eligible_and_a_refused_family_keeps_its_row():
    trio = daughter({"age": 40}, {"age": 85, "target": True}, {"age": 70})
    data, everyone = dataset(model_of(), trio, [0, 1, 2]), model_of(targets="all")
    assert model_of().subjects(data).tolist() == [False, False, True]
    assert everyone.subjects(data).tolist() == [True, False, False]

    members = evolve(data.attachments[ATTACHMENT], reasons=Categories.of(["faulty"] * 3))
    refused = evolve(data, attachments={ATTACHMENT: members})
    assert everyone.subjects(refused)[2]
    assert everyone.predict(refused, [5.0]).reasons.counts() == {"faulty": 3}


def test_with_nobody_eligible_the_reasons_are_counted():
    model, trio = model_of(targets="all"), daughter({"age": 81}, {"age": 99}, {"age": 70})
    with pytest.raises(InputError, match=r"(?s)nobody.*1: the model gives female.*2: aged 80 or more"):
        model.subjects(dataset(model, trio, [0, 1, 2]))


def test_the_2014_model_reports_the_inputs_that_it_ignores():
    model, her = model_of("boadicea-2014"), family(her={"age": 40})
    found = predicted(her, model=model, density="d")
    assert found.values[0, 0] == risk(her, model=model)
    assert "density was ignored: this model does not use it" in found.notes


def test_results_are_identical_for_any_number_of_workers(monkeypatch):
    model, random = model_of(), np.random.default_rng(1)
    columns = {"age": random.uniform(20, 70, 40), "height": random.normal(163, 6, 40)}
    data = Dataset(40, model.spec.unknown_columns(40) | columns)
    data = evolve(data, attachments=model.sample_attachments(data, 1))[random.permutation(40)]
    whole = model.predict(data, [5.0]).values
    monkeypatch.setattr(scoring, "PEOPLE_IN_A_BATCH", 30)
    monkeypatch.setattr(scoring, "GROUPS_IN_A_BATCH", 2)
    found = []
    for count in (1, 3):
        with workers(count):
            found.append(model.predict(data, [5.0]).values)
    np.testing.assert_array_equal(*found)
    np.testing.assert_allclose(found[0], whole, rtol=1e-12)


def test_a_rows_note_leads_with_the_models_own_and_names_unknown_inputs_together(tmp_path):
    file = tmp_path / "her.canrisk"
    titles = "FamID Name Target IndivID FathID MothID Sex MZtwin Dead Age Yob BC1 BC2 OC PRO PAN Ashkn"
    genes = "BRCA1 BRCA2 PALB2 ATM CHEK2 RAD51D RAD51C BRIP1"
    file.write_text(
        f"##CanRisk 1.0\n##BMI=22\n##{titles} {genes} ER:PR:HER2:CK14:CK56\n"
        f"F her 1 1 0 0 F 0 0 40 1980 0 0 0 0 0 1 {'0:0 ' * 8}0:0:0:0:0\n"
    )
    own, scope, averaged = predict("boadicea", file).note[0].split("; ")
    assert (own, scope) == ("Ashkenazi allele frequencies were used", "mastectomy unknown: scope not checked")
    assert averaged.endswith(
        "mht_use, alcohol, age_menopause, height, density, prs_z unknown: population average used"
    )
