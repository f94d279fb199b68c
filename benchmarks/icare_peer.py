"""Runs py-icare in its own environment: `icare_peer.py MODEL_FOLDER WOMEN.csv RISKS.csv` prints seconds."""

import contextlib
import io
import sys
import time
from pathlib import Path

import icare
import pandas as pd

folder, women, out = map(Path, sys.argv[1:])
profiles = pd.read_csv(women)
ages = profiles.pop("age").tolist()
start = time.perf_counter()
with contextlib.redirect_stdout(io.StringIO()):
    result = icare.compute_absolute_risk(
        apply_age_start=ages,
        apply_age_interval_length=[5] * len(ages),
        model_disease_incidence_rates_path=folder / "age_specific_breast_cancer_incidence_rates.csv",
        model_competing_incidence_rates_path=folder / "age_specific_all_cause_mortality_rates.csv",
        model_covariate_formula_path=folder / "breast_cancer_covariate_model_formula.txt",
        model_log_relative_risk_path=folder / "breast_cancer_model_log_odds_ratios.json",
        model_reference_dataset_path=folder / "reference_covariate_data.csv",
        apply_covariate_profile_path=profiles,
        output_format="dataframe",
    )
print(time.perf_counter() - start)
result["profile"][["risk_estimates"]].to_csv(out, index=False)
