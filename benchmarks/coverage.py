"""How often confidence intervals hold the truth, in repeated simulated cohorts."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

import riskbench
from benchmarks.designs import CENSORING, HORIZON, Design, dropout
from riskbench.study.evaluate import comparisons_of

CUTS = [0.03, 0.1]
KEYS = ["metric", "model", "reference", "threshold"]


def _indexed(table):
    return table.assign(threshold=table.threshold.fillna(0)).set_index(KEYS)


def _held(table, truth):
    """A missing interval is a miss, unless there is no estimate either."""
    truth = truth.reindex(table.index)
    return ((table.lower <= truth) & (truth <= table.upper)).astype(float).where(table.estimate.notna())


@dataclass(frozen=True)
class Evaluation:
    """Two models validated in one cohort. The truth is their result in a million such people, uncensored."""

    design: Design
    size: int = 0
    events: int = 0
    """The number to expect, in place of a size."""
    metrics: tuple[str, ...] = ("standard",)

    def _study(self, **keys):
        return self.design.study(cuts=CUTS, metrics=list(self.metrics), suppress_below=0, **keys)

    def truth(self, size=1_000_000):
        people = self.design.population(size)
        analysed = people[comparisons_of(self._study(), people)[0].excluded.codes < 0]
        table = riskbench.evaluate(self._study(uncensored=True), analysed).table
        return _indexed(table).estimate

    def covered(self, seed, truth):
        cohort = self.design.draw(self.size or self.design.size_for(self.events), seed)
        return _held(_indexed(riskbench.evaluate(self._study(), cohort).table), truth)


@dataclass(frozen=True)
class Regression(Evaluation):
    """The coefficients of `fit`. The truth is the same fit to a million people."""

    method: str = "logistic"

    def _fit(self, cohort):
        settings = {"terms": {"factor": {}, "age": {}}, "errors": "robust"}
        fit = {key: value for key, value in self.design.study().items() if key in ("outcome", "cluster")}
        fit |= {"method": self.method, "settings": settings, "spec": {"outcome": "disease"}}
        table = riskbench.fit_model(fit, cohort).tables["coefficients"].set_index("term")
        return table.assign(estimate=table.ratio).loc[["factor", "age"]]

    def truth(self, size=1_000_000):
        return self._fit(self.design.population(size)).estimate

    def covered(self, seed, truth):
        return _held(self._fit(self.design.draw(self.size or self.design.size_for(self.events), seed)), truth)


@dataclass(frozen=True)
class CrossValidation:
    """Five folds of a logistic fit with ten terms. The truth is the final model's result in new people."""

    size: int
    strength: float = 0.3
    metrics = ("auc", "brier", "ipa", "calibration_slope", "eo_ratio")

    @cache  # noqa: B019
    def _draw(self, size, seed):
        rng = np.random.default_rng(seed)
        values = rng.normal(size=(size, 10))
        odds = np.exp(-1.4 + self.strength * values[:, :4].sum(axis=1))
        return pd.DataFrame(values).add_prefix("x").assign(case=1 * (rng.random(size) < odds / (1 + odds)))

    def truth(self, size=None):
        return None

    def covered(self, seed, truth):
        keys = {"outcome": {"status": "case", "event": [1], "censored": [0]}}
        reported = {"metrics": list(self.metrics), "suppress_below": 0}
        fit = {"method": "logistic", "settings": {"terms": {f"x{term}": {} for term in range(10)}}}
        fit |= {"spec": {"outcome": "disease"}, "validation": {"folds": 5, **reported}}
        fitted, new = riskbench.fit_model(keys | fit, self._draw(self.size, seed)), self._draw(30_000, 0)
        new = new.assign(risk=riskbench.predict(fitted.model, new).iloc[:, 1])
        true = riskbench.evaluate(keys | reported | {"models": {"m": {"column": "risk"}}}, new).table
        return _held(fitted.validation.table.set_index("metric"), true.set_index("metric").estimate)


def coverage(experiment, runs, population=1_000_000):
    """The share of runs in which each interval holds the truth."""
    truth = experiment.truth(population)
    return pd.DataFrame([experiment.covered(seed, truth) for seed in range(1, runs + 1)]).mean()


BINARY, CENSORED = Design(), Design(dropout(0.1))
COMPETING = replace(CENSORED, competing=True)
CLUSTERS = {
    "5 equal": (1,) * 5,
    "5 unequal": (1, 3, 6, 12, 20),
    "10 unequal": tuple(np.linspace(1, 20, 10)),
    "30": (1,) * 30,
}
FEW_EVENTS = {
    **{f"Binary, {events}": Evaluation(BINARY, events=events) for events in (10, 20, 50, 100)},
    "Censored, 20": Evaluation(CENSORED, events=20),
    **{f"Competing, {events}": Evaluation(COMPETING, events=events) for events in (20, 100)},
}
HARD_CENSORING = {
    "Heavy": Evaluation(Design(dropout(1.8 / HORIZON), competing=True), events=50),
    "By risk": Evaluation(Design(dropout(0.1, lambda people: 0.3 * people.factor), competing=True), 1500),
    "Age cap": Evaluation(replace(CENSORING["Everyone at age 80"], competing=True), 1500),
    "Small": Evaluation(replace(CENSORED, hazard=0.05), 150),
}
FEW_CLUSTERS = {
    **{name: Evaluation(replace(BINARY, clusters=sizes), 3000) for name, sizes in CLUSTERS.items()},
    "5 unequal, competing": Evaluation(replace(COMPETING, clusters=CLUSTERS["5 unequal"]), 3000),
}
REGRESSIONS = {
    f"{method}, {name}": Regression(replace(design, clusters=sizes), size, 20, method=method)
    for method, design in (("logistic", BINARY), ("cox", COMPETING))
    for name, sizes, size in [
        ("20 events", (), 0),
        *((f"{k} clusters", v, 3000) for k, v in CLUSTERS.items()),
    ]
}
CROSS_VALIDATIONS = {
    "400 people": CrossValidation(400),
    "400 people, weak terms": CrossValidation(400, 0.15),
    "2,000 people": CrossValidation(2000),
}
