"""Clyde's whole model, as in examples/fit-eoc.yaml, beside JAGS: seconds for 1,000 effective draws.

Each program has one core, and is judged by its worst coefficient. JAGS's time leaves out compiling and
warming up, and riskbench's includes everything.
"""

import time

import numpy as np
import pandas as pd

import riskbench
from benchmarks.jags import run_jags
from benchmarks.timing import ROOT, Comparison
from riskbench.config.tree import read_yaml
from riskbench_eoc.clyde.diagnostics import ess_bulk
from riskbench_eoc.simulation import simulate

WOMEN = 2000
FORMULAS = {"bmi": "weight_kg / (height_cm / 100)^2"}


def example_fit():
    fit = read_yaml(ROOT / "examples/fit-eoc.yaml").plain()
    del fit["validation"], fit["simulate"]
    return fit


def for_jags(study, snps):
    """The women as numbers, and each term as BUGS text with its observed values."""
    women = study.select_dtypes("number").astype(float)
    categories = {
        "site": study["site"],
        "education": study["education"].astype("category"),
        "group": pd.cut(women["age"], [0, 49.5, 200]),
        "cohort": pd.cut(women["birth_year"], [0, 1929, 1939, 1949, 1959, 3000]),
    }
    women = women.assign(
        **categories,
        any_ovarian=women["relatives_ovarian"],
        any_breast=women["relatives_breast"],
        any_aspirin=study["aspirin"].map({"none": 0.0, "low": 1.0, "high": 1.0}),
        high_dose=study["aspirin"].map({"none": 0.0, "low": 0.0, "high": 1.0}),
        estrogen_only=study["mht"].map({"none": 0.0, "estrogen": 1.0, "other": 0.0}),
        root_oc=women["oc_months"] ** 0.5,
        root_breastfeeding=women["breastfeeding_months"] ** 0.5,
        age_last_birth=women["age_last_birth"].mask(women["births"] == 0, 0),
    )
    terms = {
        "age": "age",
        "aspirin[low]": "any_aspirin - high_dose",
        "aspirin[high]": "high_dose",
        "bmi": "bmi",
        "breastfeeding_months": "root_breastfeeding * root_breastfeeding",
        "breastfed": "ever_breastfed",
        "endometriosis": "endometriosis",
        "breast_history": "any_breast",
        "ovarian_history": "any_ovarian",
        "hysterectomy": "hysterectomy",
        "age_last_birth": "age_last_birth",
        "age_menarche": "age_menarche",
        "postmenopausal": "postmenopausal",
        "estrogen": "estrogen_only",
        "estrogen_and_hysterectomy": "estrogen_only * hysterectomy",
        "mht": "ever_mht",
        "mht_and_hysterectomy": "ever_mht * hysterectomy",
        "used_oc": "ever_oc",
        "root_oc_months": "root_oc",
        "non_full_term": "pregnancies - births",
        "births": "births",
        "tubal_ligation": "tubal_ligation",
    } | {snp: snp for snp in snps}
    return women, {name: (text, women.eval(text)) for name, text in terms.items()}


def comparisons():
    fit, study = example_fit(), simulate(WOMEN, seed=2)
    fit["settings"] |= {"chains": 2, "warmup": 100, "draws": 1000}
    start = time.perf_counter()
    with riskbench.workers(1):
        ours = riskbench.fit_model(fit, study).tables["coefficients"]
    seconds = time.perf_counter() - start

    women, terms = for_jags(study, fit["settings"]["snps"])
    assert list(terms) == list(ours["term"].unique())
    theirs = run_jags(women, fit["settings"], FORMULAS, terms, chains=2, warmup=50, draws=150)
    sizes = ess_bulk(theirs.coefficients)
    errors = ours["sd"] * np.sqrt(1 / ours["ess_bulk"] + 1 / sizes)
    worst = np.abs((ours["mean"] - theirs.coefficients.mean(axis=(0, 1))) / errors).max()
    assert worst < 4.5, f"a posterior mean differs by {worst:.1f} Monte Carlo errors"
    yield Comparison(
        f"Clyde's model, {WOMEN:,} women: 1,000 effective draws",
        "JAGS with its glm module",
        1000 * theirs.seconds / sizes.min(),
        1000 * seconds / ours["ess_bulk"].min(),
        10,
        f"Least effective draws: {ours['ess_bulk'].min():.0f} of 2,000, and {sizes.min():.0f} of 300. "
        f"The 78 means differ by at most {worst:.1f} Monte Carlo errors.",
    )
