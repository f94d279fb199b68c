"""Whether the defaults hold where the truth is known: `python -m benchmarks validity` prints the tables."""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import riskbench
from benchmarks import coverage
from benchmarks.designs import CENSORING, HORIZON, Design, dropout
from riskbench.study.evaluate import comparisons_of

PEOPLE, COHORTS, RUNS = 200_000, 10, 1000
TOLERANCES = {"E/O": 0.025, "Slope": 0.06, "AUC": 0.008}
LOWEST, HIGHEST = 92, 98
EXPERIMENTS = {
    "few events": coverage.FEW_EVENTS,
    "censoring and small cohorts": coverage.HARD_CENSORING,
    "few clusters": coverage.FEW_CLUSTERS,
    "regression coefficients": coverage.REGRESSIONS,
    "cross-validation": coverage.CROSS_VALIDATIONS,
}


def bias(design, size=PEOPLE, seed=1):
    """The true model's E/O and slope less 1, its AUC less the uncensored AUC, and the share excluded."""
    cohort, keys = design.draw(size, seed), {"metrics": ["eo_ratio", "calibration_slope", "auc"]}
    results = riskbench.evaluate(design.study(**keys), cohort)
    found = _true_model(results)
    # The AUC depends on who is analysed, so its truth is that of the same ages.
    analysed = cohort[comparisons_of(design.study(**keys), cohort)[0].excluded.codes < 0]
    uncensored = _true_model(riskbench.evaluate(design.study(uncensored=True, **keys), analysed))
    gaps = [found.eo_ratio - 1, found.calibration_slope - 1, found.auc - uncensored.auc]
    return dict(zip(TOLERANCES, gaps, strict=True)) | {"Excluded": 1 - len(analysed) / size}


def _true_model(results):
    return results.table.query("model == 'b' and reference == ''").set_index("metric").estimate


def _censoring_row(design):
    """Means over cohorts, since under heavy censoring one cohort's slope has a standard error of 0.03."""
    gaps = pd.DataFrame([bias(design, seed=seed) for seed in range(1, COHORTS + 1)])
    mean, within = gaps.mean(), gaps[list(TOLERANCES)].abs() <= list(TOLERANCES.values())
    texts = [f"{1 + mean['E/O']:.3f}", f"{1 + mean['Slope']:.3f}", f"{mean['AUC']:+.4f}"]
    row = {
        label: _marked(text, abs(mean[label]) <= most)
        for (label, most), text in zip(TOLERANCES.items(), texts, strict=True)
    }
    return row | {"Excluded": f"{mean['Excluded']:.1%}", "Cohorts on target": within.all(axis=1).sum()}


def _coverage_column(task):
    """For each metric, the range over models and thresholds; and the same for its differences."""
    title, name = task
    percent = (100 * coverage.coverage(EXPERIMENTS[title][name], RUNS)).dropna().round().astype(int)
    names = percent.index
    if names.nlevels > 1:
        alone = {metric for metric, _, reference, _ in names if not reference}
        names = [f"{name}, difference" if base and name in alone else name for name, _, base, _ in names]
    return {
        name: "–".join(_marked(each, LOWEST <= each <= HIGHEST) for each in sorted({min(own), max(own)}))
        for name, own in percent.groupby(np.array(names), sort=False)
    }


def counted_ratio(size=PEOPLE, seed=1):
    """`eo_ratio_counts` of a true model of a common outcome, with no potential end of follow-up."""
    rng = np.random.default_rng(seed)
    factor = rng.normal(size=size)
    time, lost = rng.exponential(size=(2, size)) / [0.045 * np.exp(0.6 * factor), np.full(size, 0.1)]
    lost = np.minimum(lost, 10)
    cohort = pd.DataFrame({"factor": factor, "time": np.minimum(time, lost), "status": 1 * (time < lost)})
    outcome = {"time": "time", "status": "status", "event": [1], "censored": [0]}
    fit = {"method": "cox", "settings": {"terms": {"factor": {}}}, "spec": {"outcome": "disease"}}
    uncensored = cohort.assign(time=np.minimum(time, 10), status=1 * (time < 10))
    with TemporaryDirectory() as folder:
        spec = Path(folder, "true.yaml")
        riskbench.fit_model(fit | {"outcome": outcome}, uncensored).write(spec)
        study = {"outcome": outcome, "horizons": [HORIZON], "models": {"true": str(spec)}}
        return riskbench.evaluate(study | {"metrics": ["eo_ratio_counts"]}, cohort).table.estimate[0]


RARE = Design(dropout(0.05), hazard=0.0003, strength=0.3)
MISTAKES = {
    "Percentages, all below 1": lambda cohort: cohort.assign(b=100 * cohort.b),
    "Survival in place of risk": lambda cohort: cohort.assign(b=1 - cohort.b),
    "Unweighted case-control data": lambda cohort: cohort[(cohort.case == 1) | (cohort.index < 200)],
    "A model five times too high": lambda cohort: cohort.assign(b=5 * cohort.b),
    "A model five times too low": lambda cohort: cohort.assign(b=cohort.b / 5),
}


def _stopped_row(name, runs=100):
    stopped = 0
    for seed in range(1, runs + 1):
        try:
            riskbench.evaluate(RARE.study(metrics=["eo_ratio"]), MISTAKES[name](RARE.draw(20_000, seed)))
        except riskbench.InputError:
            stopped += 1
    return {f"Stopped, of {runs}": stopped}


def _marked(value, within_target):
    return str(value) if within_target else f"**{value}**"


def _print(title, table):
    print(f"\n## {title}\n\n| | {' | '.join(table.columns)} |\n|---|{'--:|' * len(table.columns)}")
    for name, row in table.fillna("").iterrows():
        print(f"| {name} | {' | '.join(map(str, row))} |", flush=True)


def main():
    print("Figures that miss their target are bold.")
    with ProcessPoolExecutor() as pool:
        for competing, title in ((False, "Censoring"), (True, "Censoring, with competing events")):
            designs = [replace(design, competing=competing) for design in CENSORING.values()]
            _print(title, pd.DataFrame(map(_censoring_row, designs), index=list(CENSORING)))
        _print("Mistakes", pd.DataFrame(pool.map(_stopped_row, MISTAKES), index=list(MISTAKES)))
        print(f"\neo_ratio_counts of a true model: {counted_ratio():.3f}")
        for title, experiments in EXPERIMENTS.items():
            columns = pool.map(_coverage_column, [(title, name) for name in experiments])
            _print(f"Coverage, %: {title}", pd.DataFrame(columns, index=list(experiments)).T)
