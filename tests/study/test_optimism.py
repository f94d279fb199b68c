from riskbench import evaluate, fit_model
from tests.fit.cohorts import AUC, BINARY, clinic, regression


def test_its_own_data_are_recognised_in_any_form(tmp_path):
    def cautions(data, **keys):
        study = {"outcome": BINARY, "models": {"own": tmp_path / "own.yaml"}, **AUC, **keys}
        return " ".join(evaluate(study, data).models["own"].cautions)

    clinic().to_csv(path := tmp_path / "clinic.csv", index=False)
    fit_model(regression(), path).write(tmp_path / "own.yaml")
    assert "same data, so" in cautions(clinic().sample(frac=1, random_state=1).drop(columns="smoker"))
    assert "for anyone who was in that fit" in cautions(path, include={"smokers": "smoker == 'yes'"})
    assert not cautions(clinic(seed=2))
