"""The simulated cohort as registries would export it: dates, site codes, pathology reports, missing values.

The sites, the codes, and how often each exclusion, missing value and later biopsy occurs are made up.
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from riskbench import Simulator, Status, predict
from riskbench.toolkit import TEXT, BoolArray, FloatArray
from riskbench_bcsc import simulation
from riskbench_bcsc.biopsies import DAYS_IN_YEAR
from riskbench_bcsc.simulation import FOLLOW_UP_YEARS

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
MISSING_SHARE = 0.02
RARE = 0.004


def simulate(size: int, seed: int) -> pd.DataFrame:
    women = simulation.simulate(size, seed)
    generator = np.random.default_rng([seed, 1])
    time, status = women["time"].to_numpy(), women["status"].to_numpy()
    stopped = (status == Status.CENSORED) & (time < FOLLOW_UP_YEARS)
    covered = np.where(stopped, time, generator.uniform(time, simulation.RECRUITMENT_YEARS))
    site = generator.integers(len(COVERAGE), size=size)
    start = np.array([*COVERAGE.values()], dtype="datetime64[D]")[site] - _days(covered)
    mammogram = start - np.timedelta64(LAG_DAYS, "D")
    age = women["age"].to_numpy() + generator.uniform(0.01, 0.99, size)
    earlier = pd.Categorical(women["biopsy_result"], categories=list(REPORTS)).codes
    finding = generator.choice(len(REPORTS), size, p=LATER_FINDINGS)
    biopsy, cancer = _later_biopsies(women, np.maximum(finding, earlier), generator)

    def some(share: float | FloatArray) -> BoolArray:
        return generator.random(size) < share

    def coded(values: Any) -> Any:
        return np.where(some(MISSING_SHARE), 9, values)

    def dated(years: FloatArray, happened: BoolArray) -> Any:
        return np.where(happened, start + _days(years), np.datetime64("NaT", "D"))

    def reports(grades: Any) -> Any:
        wordings = pd.Index([report for each in REPORTS.values() for report in each])
        chosen = 3 * grades + generator.integers(3, size=size)
        return pd.Categorical.from_codes(np.where(grades < 0, -1, chosen), wordings)

    cancer = np.where(some(RARE), generator.uniform(-1, -0.01, size), cancer)
    died = (status == Status.COMPETING) & some((age + time - 20) / 70)
    surgery = generator.uniform(-5, FOLLOW_UP_YEARS, size)
    return pd.DataFrame(
        {
            "woman_id": women["id"].astype(TEXT).str.zfill(8),
            "registry": pd.Categorical.from_codes(site, pd.Index(list(COVERAGE))),
            "birth_date": mammogram - _days(age + np.where(some(RARE), 40, 0)),
            "mammogram_date": mammogram,
            "ethnicity": women["race"].map(RACE_CODES).mask(some(MISSING_SHARE)),
            "birads_density": coded(women["density"].cat.codes + 1),
            "family_history": coded(np.minimum(women["relatives_breast"], 1)),
            "implants": np.where(some(4 * RARE), "Y", "N"),
            "biopsies_reported": coded(women["biopsies"]),
            "biopsy_date_1": dated(generator.uniform(-8, -0.3, size), earlier >= 0),
            "pathology_1": reports(earlier),
            "biopsy_date_2": dated(biopsy, biopsy < time),
            "pathology_2": reports(np.where(biopsy < time, finding, -1)),
            "invasive_date": dated(cancer, cancer <= covered),
            "dcis_date": dated(time, (status == Status.COMPETING) & ~died),
            "mastectomy_date": dated(surgery, some(2 * RARE) & (surgery < time)),
            "death_date": dated(time, died),
        }
    )


def _days(years: FloatArray) -> Any:
    return np.ceil(years * DAYS_IN_YEAR).astype("timedelta64[D]")


def _later_biopsies(
    women: pd.DataFrame, worst: Any, generator: np.random.Generator
) -> tuple[FloatArray, FloatArray]:
    """Years to each woman's later biopsy and to her cancer, or NaN.

    A biopsy is drawn in proportion to how much likelier it makes the outcome that she already has. That
    leaves the model true at first entry, and nearly so from the biopsy on.
    """
    size, time, is_case = len(women), women["time"].to_numpy(), women["status"].to_numpy() == Status.EVENT
    when = generator.uniform(0, FOLLOW_UP_YEARS, size)
    inputs = ["race", "relatives_breast", "density", "biopsies", "biopsy_result"]
    before = women[inputs].assign(age=np.minimum(women["age"] + when, 74), left=FOLLOW_UP_YEARS - when)
    after = before.assign(biopsies=1, biopsy_result=pd.Categorical.from_codes(worst, pd.Index(list(REPORTS))))
    old = predict("bcsc-bbd", before, "left")["risk_left"].to_numpy()
    new, in_all = predict("bcsc-bbd", after, ["left", FOLLOW_UP_YEARS]).filter(like="risk_").to_numpy().T
    biopsied = generator.random(size) < LATER_BIOPSY * np.where(is_case, new / old, (1 - new) / (1 - old))
    # A later entry is followed past the years for which outcomes were drawn.
    late = biopsied & (time >= FOLLOW_UP_YEARS) & (generator.random(size) < (in_all - new) / (1 - new))
    late_time = np.where(late, FOLLOW_UP_YEARS + generator.uniform(0, when), np.nan)
    return np.where(biopsied, when, np.nan), np.where(is_case, time, late_time)


SIMULATOR = Simulator(
    name="bcsc-registry",
    summary="the screening cohort in raw form: dates, site codes, pathology reports and missing values",
    size=100_000,
    simulate=simulate,
    study=Path(__file__).with_name("registry_study.yaml"),
)
