"""Writes a small simulated study, and JAGS's posterior for it, which the tests hold the sampler to.

Effects are strong and gaps many, so that a fault in any conditional model moves a coefficient.
Run it as `python -m benchmarks.clyde_reference`.
"""

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.jags import run_jags
from benchmarks.timing import ROOT
from riskbench.config.tree import read_yaml
from riskbench_eoc.clyde.diagnostics import ess_bulk

FOLDER = ROOT / "tests/eoc/clyde/small"


def simulated(size=500):
    random = np.random.default_rng(1)
    site, age = random.integers(3, size=size), random.integers(35, 70, size)
    endometriosis = random.binomial(1, expit(site - 1.5))
    ever_oc = random.binomial(1, expit(1.5 - 2.5 * endometriosis))
    root_oc = ever_oc * np.abs(random.normal(3 + 2 * endometriosis, 2.5)).round(1).clip(0.1)
    pregnancies = random.poisson(np.exp(1.2 - 0.7 * endometriosis))
    births = random.binomial(pregnancies, 0.7)
    menarche = (12.5 + endometriosis + random.standard_t(4, size)).clip(9, 17).round(1)
    snp = random.binomial(2, 0.3, size)
    log_odds = (
        0.4 * site + 1.5 * endometriosis - 0.3 * root_oc - 0.5 * births + 0.5 * (menarche - 10) + 0.6 * snp
    )
    case = random.binomial(1, expit(log_odds - 1))
    names = ["endometriosis", "ever_oc", "root_oc", "pregnancies", "births", "age_menarche", "rs1243180"]
    women = pd.DataFrame(
        np.transpose([endometriosis, ever_oc, root_oc, pregnancies, births, menarche, snp]), columns=names
    )
    women = women.mask(random.random(women.shape) < 0.2 + 0.2 * case[:, None])
    years = random.integers(1995, 2010, size) - age
    return women.assign(site=np.array(list("ABC"))[site], age=age, birth_year=years, case=case)


def main():
    study, settings = simulated(), read_yaml(FOLDER / "fit.yaml").plain()["settings"]
    women = study.assign(
        site=study["site"].astype("category"),
        group=pd.cut(study["age"], [0, 49.5, 200]),
        cohort=pd.cut(study["birth_year"], [0, 1944, 1959, 3000]),
        # JAGS cannot be told a product and left to find its factors, so what is implied is filled in.
        ever_oc=study["ever_oc"].fillna(np.sign(study["root_oc"])),
        root_oc=study["root_oc"].mask(study["ever_oc"] == 0, 0),
    )
    terms = {name: (name, women[name]) for name in [*settings["terms"], *settings["snps"]]}
    posterior = run_jags(women, settings, {}, terms, chains=2, warmup=500, draws=4000)
    draws = np.concatenate([posterior.coefficients, posterior.spreads], axis=2)
    names = [f"{term}, {group}" for term in terms for group in ("under 50", "from 50")]
    answer = pd.DataFrame(
        {
            "parameter": [*names, "sites", *(f"cohorts: {term}" for term in settings["by_cohort"])],
            "mean": draws.mean(axis=(0, 1)),
            "sd": draws.std(axis=(0, 1)),
            "effective_draws": ess_bulk(draws).round(),
        }
    )
    study.to_csv(FOLDER / "women.csv", index=False, float_format="%g")
    answer.to_csv(FOLDER / "jags.csv", index=False, float_format="%.5g")


if __name__ == "__main__":
    main()
