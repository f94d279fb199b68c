"""The simulated case-control study as a consortium would export it: dates, codes, and ineligible women."""

from typing import Any

import numpy as np
import pandas as pd

from riskbench.toolkit import BoolArray
from riskbench_eoc.simulation import simulate

UNKNOWN = -9
_YEAR = 365.25


def export(size: int, seed: int) -> pd.DataFrame:
    women, random = simulate(size, seed), np.random.default_rng([seed, 1])

    def days(years: Any) -> Any:
        return pd.to_timedelta(np.round(years * _YEAR), unit="D")

    def rarely(share: float) -> BoolArray:
        return random.random(size) < share

    def coded(name: str, codes: dict[Any, int]) -> pd.Series:
        return women[name].astype(object).map(codes).fillna(UNKNOWN).astype(int)

    case = women["case"] == 1
    born = pd.to_datetime(women["birth_year"].astype(str), format="%Y") + days(random.uniform(0, 0.99, size))
    age = np.where(rarely(0.01), random.integers(21, 30, size), women["age"])
    reference = born + days(age + random.uniform(0.01, 0.99, size))
    # Most cases have a hysterectomy as treatment, which the one-year rule must not count.
    earlier = (women["hysterectomy"] == 1).fillna(False)
    operated = earlier | (case & women["hysterectomy"].notna() & rarely(0.8))
    operation = reference - days(np.where(earlier, random.uniform(1.1, 8, size), 0))
    yes_no = {0: 2, 1: 1}
    raw = pd.DataFrame(
        {
            "ocac_id": women["id"].map("{:06d}".format),
            "study": women["site"].cat.codes + 1,
            "status": np.where(case, np.where(rarely(0.04), 2, 1), 0),
            "birth_date": born.dt.date,
            "reference_date": reference.dt.date,
            "ethnicity": np.where(rarely(0.05), random.integers(2, 5, size), 1),
            "earlier_cancer": np.where(rarely(0.03), 1, 2),
            "ovaries": np.where(~case & rarely(0.04), 0, 2),
            "had_hysterectomy": np.where(women["hysterectomy"].isna(), UNKNOWN, np.where(operated, 1, 2)),
            "hysterectomy_date": operation.where(operated).dt.date,
            "hormones": coded("ever_mht", yes_no),
            "hormone_type": coded("mht", {"none": 0, "estrogen": 1, "other": 2}),
            "aspirin_dose": coded("aspirin", {"none": 0, "low": 1, "high": 2}),
            "tubes_tied": coded("tubal_ligation", yes_no),
        }
    )
    recoded = [
        "id",
        "site",
        "case",
        "age",
        "birth_year",
        "sex",
        "race",
        "oophorectomy",
        "hysterectomy",
        "bmi",
    ]
    recoded += ["ever_mht", "mht", "aspirin", "tubal_ligation", *women.filter(like="prior_")]
    return raw.join(women.drop(columns=recoded))
