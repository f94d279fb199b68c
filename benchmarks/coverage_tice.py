"""How often the intervals of Tice's method hold the coefficients that generated the cohort.

python -m benchmarks.coverage_tice [COHORTS] [SIZE]
"""

import sys

import numpy as np
import pandas as pd

import riskbench

OUTCOME = {"time": "time", "status": "status", "event": [1], "competing": [2], "censored": [0]}


def true_coefficients():
    true = {}
    for term in riskbench.load_model("bcsc-bbd").predictor.terms.values():
        free = [code for code, level in enumerate(term.shape.levels) if level != term.shape.reference]
        true |= zip(term.shape.columns, term.coefficients[:, 0, free].T.ravel(), strict=True)
    return pd.Series(true)


def covered(true, size, seed):
    fit = {
        "simulate": {"cohort": "bcsc", "size": size, "seed": seed},
        "outcome": OUTCOME,
        "method": "tice",
        "parent": "bcsc-bbd",
        "settings": {"intervals": []},
    }
    table = riskbench.fit_model(fit).tables["coefficients"].set_index("term").loc[true.index]
    return np.exp(true).between(table.lower, table.upper)


if __name__ == "__main__":
    cohorts, size = map(int, [*sys.argv[1:], *["100", "1135977"][len(sys.argv) - 1 :]])
    true = true_coefficients()
    held = pd.DataFrame([covered(true, size, seed) for seed in range(1, cohorts + 1)])
    print(pd.DataFrame({"true": true, "covered": held.mean()}).round(4))
    error = held.mean(axis=1).std() / np.sqrt(cohorts)
    print(f"\n{cohorts} cohorts of {size:,}: {held.mean(axis=None):.1%} of intervals cover (± {error:.1%})")
