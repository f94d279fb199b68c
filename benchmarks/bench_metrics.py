"""The evaluator beside riskRegression, survival and pROC, on a simulated cohort of the BCSC's size."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import yaml

import riskbench
from benchmarks.timing import PEER_PYTHON, RISKBENCH, RSCRIPT, Comparison, best_of, peak_megabytes, run

HERE = Path(__file__).parent
ROWS = 1_135_977
HORIZON = 5
MODELS = {"a": {"column": "risk_a"}, "b": {"column": "risk_b"}}
COMPETING = {"time": "time", "status": "status", "event": [1], "competing": [2], "censored": [0]}
CENSORED = {"time": "time", "status": "status", "event": [1], "censored": [0, 2]}
BINARY = {"status": "case", "event": [1], "censored": [0]}


def simulated(rows=ROWS, hazard=0.0026, seed=1):
    """All times and risks are distinct. By the horizon 1.2% have the event, 4% die and 39% are censored."""
    rng = np.random.default_rng(seed)
    known, extra = rng.normal(0, 0.5, rows), rng.normal(0, 0.3, rows)
    rate = hazard * np.exp(known + extra)
    ends = rng.exponential(size=(3, rows)) / [np.full(rows, 0.1), rate, np.full(rows, 0.01)]
    time, status = ends.min(axis=0), ends.argmin(axis=0)

    def risk(rate):
        return rate / (rate + 0.01) * -np.expm1(-HORIZON * (rate + 0.01))

    return pd.DataFrame(
        {
            "time": np.minimum(time, 10),
            "status": np.where(time < 10, status, 0),
            "case": ((status == 1) & (time <= HORIZON)).astype(int),
            "risk_a": risk(hazard * np.exp(known + 0.045)),
            "risk_b": risk(rate),
        }
    )


def study(outcome, **keys):
    return {
        "outcome": outcome,
        "models": MODELS,
        **({"horizons": [HORIZON]} if "time" in outcome else {}),
        **keys,
    }


def beside(work, peer, answer, target, settings, cohort, columns=("estimate", "se")):
    """Time a study from a DataFrame, and check it against the peer's answer."""
    seconds, results = best_of(lambda: riskbench.evaluate(settings, cohort), runs=5)
    for column in columns:
        tolerance = 1e-6 if column == "estimate" else 1e-3
        np.testing.assert_allclose(results.table[column], answer[column], rtol=tolerance, err_msg=work)
    return Comparison(work, peer, answer["seconds"], seconds, target)


def comparisons():
    cohort = simulated()
    with TemporaryDirectory() as name:
        folder = Path(name)
        data = folder / "cohort.csv"
        cohort.to_csv(data, index=False)

        score = json.loads(run(RSCRIPT, HERE / "metrics_score.R", data, HORIZON))
        # Score's errors overflow at this size, so only its estimates are compared.
        settings = study(COMPETING, metrics=["auc", "brier"])
        yield beside("AUC and Brier, two models", "riskRegression", score, 40, settings, cohort, ["estimate"])

        (folder / "study.yaml").write_text(
            yaml.safe_dump(study(COMPETING, data=data.name, cuts=[0.0167, 0.03]))
        )
        command = (RISKBENCH, "evaluate", folder / "study.yaml", "--out", folder / "out")
        seconds, _ = best_of(lambda: run(*command))
        note = f"{peak_megabytes(*command):.0f} MB; the peer computes AUC and Brier only"
        yield Comparison(
            "The standard set, CSV to HTML", "riskRegression", score["seconds"], seconds, 2, note
        )

        for metric, label in (("c_harrell", "Harrell's C"), ("c_uno", "Uno's C")):
            answer = json.loads(run(PEER_PYTHON, HERE / "metrics_concordance.py", data, HORIZON, metric))
            # One curve, as the peer has: by chance, censoring tests as dependent here (p = 0.007).
            settings = study(CENSORED, metrics=[metric], models={"a": MODELS["a"]}, censoring_strata=[])
            yield beside(f"{label}, one model", "survival (PyPI)", answer, 5, settings, cohort)

        answer = json.loads(run(RSCRIPT, HERE / "metrics_proc.R", data))
        yield beside("Binary AUC, paired test", "pROC", answer, 10, study(BINARY, metrics=["auc"]), cohort)
