"""Gail, BCSC and iCARE risks for 100,000 women, from DataFrame to DataFrame, with the model's loading."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import riskbench
from benchmarks.timing import PEER_PYTHON, REFERENCE, Comparison, best_of, run
from riskbench_bcsc.simulation import simulate
from riskbench_icare.importer import Sources, import_model

SIZE = 100_000
BCRA_SECONDS = 12.7
RECORDED = "BCRA was not run here: its time is a recorded one"
BPC3 = REFERENCE / "models/data/icare/BPC3"


def timed(model, women):
    return best_of(partial(riskbench.predict, model, women, 5), runs=7)


def breast_models():
    whole = simulate(SIZE, 1)
    whole = whole.astype(dict.fromkeys(whole.select_dtypes("category"), "str"))
    fractional = whole.assign(age=whole["age"] + np.random.default_rng(1).random(SIZE))
    for ages, women in (("whole", whole), ("all-distinct fractional", fractional)):
        gail, _ = timed("gail", women)
        yield Comparison(
            f"Gail risk, 100,000 women, {ages} ages", "R BCRA", BCRA_SECONDS, gail, 100, RECORDED
        )
        yield Comparison("BCSC-BBD risk, the same women", "our Gail", gail, timed("bcsc-bbd", women)[0], 1)


def imported_bpc3(out, **changes):
    files = {
        "formula": BPC3 / "breast_cancer_covariate_model_formula.txt",
        "log_odds_ratios": BPC3 / "breast_cancer_model_log_odds_ratios.json",
        "reference": BPC3 / "reference_covariate_data.csv",
        "incidence": BPC3 / "age_specific_breast_cancer_incidence_rates.csv",
        "competing": BPC3 / "age_specific_all_cause_mortality_rates.csv",
    }
    import_model(Sources(outcome="breast_cancer", **files | changes), out)
    return out


def icare_models(scratch):
    spec = imported_bpc3(scratch / "bpc3.yaml")
    generator = np.random.default_rng(1)
    # Each input is drawn on its own, so that nearly every woman has a relative risk of her own.
    reference = pd.read_csv(BPC3 / "reference_covariate_data.csv").drop(columns="id")
    complete = pd.DataFrame(
        {
            name: column.sample(SIZE, replace=True, random_state=generator).array
            for name, column in reference.items()
        }
    ).assign(age=generator.integers(50, 76, SIZE))
    # py-icare fails on a woman with a gap who lies below its whole reference, so these are drawn from it.
    gaps = reference.sample(SIZE, replace=True, random_state=generator, ignore_index=True)
    gaps = gaps.assign(age=complete["age"], bmi=gaps["bmi"].mask(generator.random(SIZE) < 0.2))
    for work, women in (("iCARE's BPC3 risk, 100,000 women", complete), ("The same, 20% without BMI", gaps)):
        women.to_csv(scratch / "women.csv", index=False)
        peer = (
            PEER_PYTHON,
            Path(__file__).with_name("icare_peer.py"),
            BPC3,
            scratch / "women.csv",
            scratch / "out.csv",
        )
        theirs = min(float(run(*peer)) for _ in range(2))
        seconds, ours = timed(spec, women)
        np.testing.assert_allclose(
            ours["risk_5"], pd.read_csv(scratch / "out.csv")["risk_estimates"], rtol=1e-6
        )
        yield Comparison(work, "pyicare", theirs, seconds, 10)


def comparisons():
    yield from breast_models()
    with TemporaryDirectory() as scratch:
        yield from icare_models(Path(scratch))
