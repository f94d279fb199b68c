"""Fits examples/fit-eoc.yaml at the paper's size, and counts the intervals that hold the generating values.

Run it as `python -m benchmarks.clyde_recovery [SEED...]`. It takes a few minutes for each seed.
"""

import sys

import pandas as pd

import riskbench
from benchmarks.bench_bayes import example_fit
from riskbench.config.printed import Estimate
from riskbench.spec.loading import load_spec
from riskbench_eoc.simulation import simulate


def published():
    """Table 4, by the names that a fit gives its coefficients."""
    terms = load_spec("eoc").numbers.plain()["effects"]["terms"]
    effects = {name: term["effect"] for name, term in terms.items() if "effect" in term}
    effects |= {f"aspirin[{level}]": terms["aspirin"]["levels"][level] for level in ("low", "high")}
    return {
        (name, stratum): Estimate.from_text(text).value
        for name, effect in effects.items()
        for stratum, text in effect.items()
    }


for seed in map(int, sys.argv[1:] or ["1"]):
    study = simulate(15_305, seed)
    fitted = riskbench.fit_model(example_fit() | {"seed": seed}, study)
    table = fitted.tables["coefficients"].set_index(["term", "stratum"])
    table["truth"] = pd.Series(published())
    table["z"] = (table["mean"] - table["truth"]) / table["sd"]
    covered = table["truth"].between(table["lower"], table["upper"])
    with_gap = study.drop(columns="age_last_birth").isna().any(axis=1) | (
        study["age_last_birth"].isna() & (study["births"] > 0)
    )
    print(f"Seed {seed}: {len(study):,} simulated women, {with_gap.mean():.0%} with a gap")
    print(f"{covered.sum()} of {len(table)} intervals hold the generating value; those that do not:")
    print(table.loc[~covered, ["truth", "median", "lower", "upper", "z"]].round(4).to_string())
    print(f"Errors in posterior SDs: mean {table['z'].mean():.2f}, SD {table['z'].std():.2f}")
    print(dict(fitted.spec.fitted.details))
    print(f"Largest R-hat in a covariate's model: {fitted.tables['covariates']['r_hat'].max():.3f}")
