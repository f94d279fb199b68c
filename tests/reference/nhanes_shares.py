"""Derives the tables in specs/riskbench_specs/eoc/nhanes from the NHANES rows, which are not bundled.

Every risk factor that the survey recorded at all ages gets its weighted shares in each decade of age. To
write them again: python -m tests.reference.nhanes_shares ROWS.csv specs/riskbench_specs/eoc/nhanes
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

DECADES = {f"from {age}": age for age in range(30, 81, 10)}
CUTS = {
    "bmi": [25, 30, 35],
    "age_menarche": [12, 13, 14],
    "age_last_birth": [25, 30, 35],
    "oc_months": [12, 36, 72, 120, 180],
}
MOST_BIRTHS, MOST_OTHER_PREGNANCIES = 8, 5


def in_scope(women):
    return women[(women.both_ovaries_removed != 1) & (women.ever_cancer != 1)]


def tables(women):
    women = in_scope(women)
    women = women.assign(
        age_decade=pd.cut(women.age, [*DECADES.values(), np.inf], right=False, labels=list(DECADES)),
        postmenopausal=1 - women.periods_past_year,
        used_oc=women.oc_ever,
        oc_months=women.oc_months.where(women.oc_ever == 1),
        mht=women.mht_estrogen_only.map({0: "other", 1: "estrogen"}).mask(women.mht_ever == 0, "none"),
        births=women.live_births.clip(upper=MOST_BIRTHS),
        non_full_term=(women.pregnancies - women.live_births).clip(0, MOST_OTHER_PREGNANCIES),
        breastfed=women.ever_breastfed.where(women.live_births > 0),
    )
    for name, cuts in CUTS.items():
        # Each band of a number stands at its mean.
        bands = women.groupby(pd.cut(women[name], [-np.inf, *cuts, np.inf], right=False), observed=True)
        women[name] = bands[name].transform("mean").round(1)
    plain = ("hysterectomy", "postmenopausal", "tubal_ligation", "used_oc", *CUTS)
    hormones = _shares(women, "mht")
    hormones.insert(2, "ever_mht", (hormones.mht != "none").astype(int))
    return {name: _shares(women, name) for name in plain} | {"hormones": hormones, "parity": _parity(women)}


def _shares(women, name):
    """Half a woman is added to each cell, so that no value is impossible at any age."""
    known = women.dropna(subset=name)
    counts = known.weight / known.groupby("age_decade", observed=True).weight.transform("mean")
    counts = counts.groupby([known.age_decade, known[name]], observed=False).sum() + 0.5
    return (counts / counts.groupby("age_decade", observed=True).transform("sum")).reset_index(name="share")


def _parity(women):
    """Births, other pregnancies and mothers' breastfeeding are taken to be independent within a decade."""
    births, other, fed = (_shares(women, name) for name in ("births", "non_full_term", "breastfed"))
    cells = births.merge(other, on="age_decade").merge(fed, on="age_decade")
    cells = cells[(cells.births > 0) | (cells.breastfed == 0)]
    cells = cells.assign(
        mother=(cells.births > 0).astype(int),
        pregnancies=cells.births + cells.non_full_term,
        share=cells.share_x * cells.share_y * cells.share.where(cells.births > 0, 1),
    )
    return cells[["age_decade", "mother", "breastfed", "births", "non_full_term", "pregnancies", "share"]]


def write(women, folder):
    folder.mkdir(exist_ok=True)
    header = (
        "# Weighted shares among non-Hispanic white women with an ovary and no cancer, NHANES 2001-2006.\n"
    )
    for name, table in tables(women).items():
        text = table.to_csv(index=False, float_format="%.4g", lineterminator="\n")
        (folder / f"{name}.csv").write_text(header + text, "utf-8")


if __name__ == "__main__":
    write(pd.read_csv(sys.argv[1]), Path(sys.argv[2]))
