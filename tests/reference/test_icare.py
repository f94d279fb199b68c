"""Imported iCARE models against py-icare 1.3.0's own outputs."""

import json

import numpy as np
import pandas as pd
import pytest

import riskbench
from riskbench_icare.importer import Sources, import_model
from tests.reference.folder import REFERENCE, discovered, needs_reference

pytestmark = needs_reference

MODELS = {
    "bpc3": (
        "BPC3",
        "breast_cancer_covariate_model_formula.txt",
        "breast_cancer_model_log_odds_ratios.json",
        "reference_covariate_data.csv",
    ),
    **{
        f"lit_{ages}": (
            "iCARE-Lit",
            f"model_formula_{ages}.txt",
            f"model_log_odds_ratios_{ages}.json",
            f"reference_covariate_data_{ages}.csv",
        )
        for ages in ("lt50", "ge50")
    },
}


def imported(path, out, **more):
    name, *files = next(files for name, files in MODELS.items() if path.name.startswith(f"icare_{name}_"))
    folder = REFERENCE / "models/data/icare" / name
    sources = Sources(
        **{
            key: folder / file
            for key, file in zip(("formula", "log_odds_ratios", "reference"), files, strict=True)
        },
        incidence=folder / "age_specific_breast_cancer_incidence_rates.csv",
        competing=folder / "age_specific_all_cause_mortality_rates.csv",
        outcome="breast_cancer",
        **more,
    )
    import_model(sources, out / "model.yaml")
    return out / "model.yaml"


@pytest.mark.parametrize(
    "path",
    discovered("models/data/icare_*_reference_*.csv") + discovered("models/data/icare_*_missing_*.csv"),
    ids=lambda path: path.stem,
)
def test_risks_and_linear_predictors(path, tmp_path):
    found = riskbench.predict(
        imported(path, tmp_path),
        path,
        "interval_length",
        mapping={"inputs": {"age": "age_start"}},
        explain=True,
    )
    expected = pd.read_csv(path)
    np.testing.assert_allclose(found["risk_interval_length"], expected["risk"], rtol=1e-6)
    terms = found.filter(like="term_").drop(columns="term_standardisation")
    np.testing.assert_allclose(terms.sum(axis=1), expected["linear_predictor"], atol=1e-9)


def test_snps_with_gaps_agree_with_r_within_the_noise_of_simulated_genotypes(tmp_path):
    folder = REFERENCE / "models/data/icare"
    snps = {"snps": folder / "BPC3/breast_cancer_72_snps_info.csv", "family_history": "family_history"}
    spec = imported(folder / "icare_bpc3_", tmp_path, seed=50, **snps)
    covariates, genotypes = (
        pd.read_csv(folder / f"BPC3/query_{kind}_profile.csv") for kind in ("covariate", "snp")
    )
    found = riskbench.predict(spec, covariates.merge(genotypes, on="id").assign(age=50), 30)["risk_30"]
    from_r = json.loads((folder / "r_reference/bpc3_combined.json").read_text())["risks"]
    np.testing.assert_allclose(found, from_r, rtol=0.01)
    # What py-icare 1.3.0 gave with the same seed.
    np.testing.assert_allclose(found, [0.1021293713, 0.0898388484, 0.1683201605], rtol=1e-6)
