"""The simulated screening cohort as registries would export it: dates, site codes, pathology reports and gaps.

The sites, the codes, and how often each exclusion, gap and later biopsy occurs are made up.
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from riskbench import FloatArray, Simulator, Status, predict
from riskbench_bcsc import simulation
from riskbench_bcsc.biopsies import DAYS_IN_YEAR

LAG_DAYS = 91
COVERAGE = {"01": "2010-12-31", "02": "2010-12-31", "03": "2009-12-31", "04": "2008-06-30"}
RACE_CODES = {
    "white": "W",
    "black": "B",
    "asian": "API",
    "american_indian": "AIAN",
    "hispanic": "H",
    "other": "O",
}
REPORTS = {
    "nonproliferative": ("Fibroadenoma", "Cysts; calcifications", "Fibrocystic changes, no atypia"),
    "proliferative": ("Usual ductal hyperplasia without atypia", "Sclerosing adenosis; cyst", "Radial scar"),
    "atypia": ("ADH", "Papilloma; atypical ductal hyperplasia", "Atypical lobular hyperplasia"),
    "lcis": ("LCIS", "Lobular carcinoma in situ and ALH", "LCIS; no evidence of malignancy"),
}
LATER_FINDINGS = (0.6, 0.27, 0.1, 0.03)
LATER_BIOPSY = 0.08
GAP = 0.02
RARE = 0.004


def simulate(size: int, seed: int) -> pd.DataFrame:
    women = simulation.simulate(size, seed)
    generator = np.random.default_rng([seed, 1])
    time, status = women["time"].to_numpy(), women["status"].to_numpy()

    def some(share: float | FloatArray) -> Any:
        return generator.random(size) < share

    def coded(values: Any) -> Any:
        return np.where(some(GAP), 9, values)

    def reports(grades: Any) -> Any:
        wordings = pd.Index([report for each in REPORTS.values() for report in each])
        return pd.Categorical.from_codes(
            np.where(grades < 0, -1, 3 * grades + generator.integers(3, size=size)), wordings
        )

    site = generator.integers(len(COVERAGE), size=size)
    full = time >= simulation.FOLLOW_UP_YEARS
    covered = np.where(
        (status == Status.CENSORED) & ~full, time, generator.uniform(time, simulation.RECRUITMENT_YEARS)
    )
    start = np.array([*COVERAGE.values()], dtype="datetime64[D]")[site] - _days(covered)
    mammogram = start - np.timedelta64(LAG_DAYS, "D")
    age = women["age"].to_numpy() + generator.uniform(0.01, 0.99, size)

    def dated(years: FloatArray, happened: Any) -> Any:
        return np.where(happened, start + _days(years), np.datetime64("NaT", "D"))

    later = generator.uniform(0, simulation.FOLLOW_UP_YEARS, size)
    finding = generator.choice(len(REPORTS), size, p=LATER_FINDINGS)
    biopsied = some(LATER_BIOPSY * _likelihood_ratio(women, later, finding)) & (later < time)
    earlier = pd.Categorical(women["biopsy_result"], categories=list(REPORTS)).codes
    prevalent = some(RARE) & ~biopsied
    died = (status == Status.COMPETING) & some((age + time - 20) / 70)
    surgery = generator.uniform(-5, simulation.FOLLOW_UP_YEARS, size)
    return pd.DataFrame(
        {
            "woman_id": women["id"].astype("str").str.zfill(8),
            "registry": pd.Categorical.from_codes(site, pd.Index(list(COVERAGE))),
            "birth_date": mammogram - _days(age + np.where(some(RARE), 40, 0)),
            "mammogram_date": mammogram,
            "ethnicity": women["race"].map(RACE_CODES).mask(some(GAP)),
            "birads_density": coded(women["density"].cat.codes + 1),
            "family_history": coded(np.minimum(women["relatives_breast"], 1)),
            "implants": np.where(some(4 * RARE), "Y", "N"),
            "biopsies_reported": coded(women["biopsies"]),
            "biopsy_date_1": dated(generator.uniform(-8, -0.3, size), earlier >= 0),
            "pathology_1": reports(earlier),
            "biopsy_date_2": dated(later, biopsied),
            "pathology_2": reports(np.where(biopsied, finding, -1)),
            "invasive_date": dated(
                np.where(prevalent, generator.uniform(-1, -0.01, size), time),
                (status == Status.EVENT) | prevalent,
            ),
            "dcis_date": dated(time, (status == Status.COMPETING) & ~died),
            "mastectomy_date": dated(surgery, some(2 * RARE) & (surgery < time)),
            "death_date": dated(time, died),
            # No outcome was drawn past ten years, so a later entry must not be followed beyond them.
            "last_contact": dated(np.full(size, simulation.FOLLOW_UP_YEARS + 0.01), full),
        }
    )


def _days(years: FloatArray) -> Any:
    return np.ceil(years * DAYS_IN_YEAR).astype("timedelta64[D]")


def _likelihood_ratio(women: pd.DataFrame, later: FloatArray, finding: Any) -> FloatArray:
    """How much likelier each woman's outcome is after a worse finding.

    Biopsies drawn in proportion to this leave the model true at first entry, and nearly so after them.
    """
    inputs = ["race", "relatives_breast", "density", "biopsies", "biopsy_result"]
    before = women[inputs].assign(age=np.minimum(women["age"] + later, 74))
    worst = np.maximum(finding, pd.Categorical(women["biopsy_result"], categories=list(REPORTS)).codes)
    after = before.assign(biopsies=1, biopsy_result=pd.Categorical.from_codes(worst, pd.Index(list(REPORTS))))
    old, new = (predict("bcsc-bbd", each, 5)["risk_5"].to_numpy() for each in (before, after))
    return np.where(women["status"] == Status.EVENT, new / old, (1 - new) / (1 - old))


SIMULATOR = Simulator(
    name="bcsc-registry",
    summary="the screening cohort in raw form: dates, site codes, pathology reports and gaps",
    size=100_000,
    simulate=simulate,
    study=Path(__file__).with_name("registry_study.yaml"),
)
