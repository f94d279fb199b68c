"""A cluster-robust Cox fit on 1,135,977 simulated women, from a data frame, beside R's coxph."""

import json
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import riskbench
from benchmarks.timing import RSCRIPT, Comparison, best_of, run
from riskbench import registry
from riskbench.output.spreadsheet import csv_text

SIZE = 1_135_977
RACES = ["american_indian", "asian", "black", "hispanic", "other", "white"]
TERMS = {
    "age": {},
    "race": {"reference": RACES[0]},
    "density": {},
    "relatives_breast": {},
    "biopsies": {},
    "density_by_age": {"of": "density", "times": "age"},
}
FORMULA = "age + race + density + relatives_breast + biopsies + density:age"


def cohorts():
    women = registry.simulators()["bcsc"].simulate(SIZE, 1)
    random = np.random.default_rng(1)
    women["family"] = random.integers(SIZE, size=SIZE)
    yield "whole ages", women
    yield "no two women alike", women.assign(age=(women.age + random.random(SIZE)).round(8))


def comparisons():
    fit = {
        "outcome": {"time": "time", "status": "status", "event": [1], "censored": [0, 2]},
        "cluster": "family",
        "method": "cox",
        "settings": {"terms": TERMS},
        "spec": {"outcome": "breast_cancer", "inputs": {"race": {"levels": RACES}}},
    }
    for label, women in cohorts():
        with TemporaryDirectory() as folder:
            path = Path(folder, "cohort.csv")
            path.write_text(csv_text(women))
            peer = json.loads(run(RSCRIPT, Path(__file__).with_name("cox.R"), path, FORMULA))
        seconds, fitted = best_of(partial(riskbench.fit_model, fit, women))
        for column in ("estimate", "se"):
            np.testing.assert_allclose(fitted.tables["coefficients"][column], peer[column], rtol=1e-6)
        work = f"Cox fit with cluster-robust standard errors, {SIZE:,} rows, {len(peer['se'])} coefficients"
        yield Comparison(work, "R survival coxph", peer["seconds"], seconds, 2, label)
