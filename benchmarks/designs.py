"""Simulated cohorts whose truth is known: model `b` gives the true risk, and model `a` lacks one factor."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from types import SimpleNamespace

import numpy as np
import pandas as pd

HORIZON = 5


def dropout(rate, log_ratio=lambda people: 0):
    """Loss to follow-up at a constant yearly rate, times a hazard ratio."""
    return lambda people, rng: rng.exponential(size=people.size) / (rate * np.exp(log_ratio(people)))


def closing_date(people, rng):
    """People enter over eight years, the riskier ones later, and follow-up ends for all after nine."""
    lateness = 0.6 * people.factor + 0.8 * rng.normal(size=people.size)
    return 9 - 8 / (1 + np.exp(-1.7 * lateness))


def until_age(first, last):
    """A little dropout, and last contact at an age between these two."""
    return lambda people, rng: np.minimum(
        dropout(0.04)(people, rng), rng.uniform(first, last, people.size) - people.age
    )


def recent_young(people, rng):
    """People under 45 were first admitted three years before the study closed."""
    return np.where(people.age < 45, rng.uniform(0, 3, people.size), dropout(0.04)(people, rng))


@dataclass(frozen=True)
class Design:
    censoring: Callable | None = None
    """Gives each person's years to censoring. None makes the outcome binary."""
    competing: bool = False
    hazard: float = 0.01
    ages: tuple[float, float] = (40, 79)
    strength: float = 1
    """Multiplies the log hazard ratios of both factors."""
    sparse_old: bool = False
    clusters: tuple[float, ...] = ()
    """Relative sizes. Clusters differ in their baseline, their case mix and the strength of one factor."""

    def draw(self, size, seed):
        """A cohort. `true_time` and `true_status` are what would be seen without censoring."""
        rng = np.random.default_rng(seed)
        low, high = self.ages
        age = low + (high - low) * (rng.beta(1.5, 6, size) if self.sparse_old else rng.random(size))
        factor, extra = rng.normal(size=(2, size))
        columns, unexplained = {"age": age}, 0
        if self.clusters:
            shares = np.cumsum(self.clusters) / np.sum(self.clusters)
            site = columns["site"] = np.searchsorted(shares, (np.arange(size) + 0.5) / size)
            baseline, mix, slope = rng.normal(size=(3, len(shares)))[:, site]
            factor += 0.2 * mix
            unexplained = 0.25 * baseline + 0.15 * slope * factor
        people = SimpleNamespace(size=size, age=age, factor=factor, extra=extra)

        known = self.hazard * np.exp(0.03 * (age - 60) + 0.65 * self.strength * factor)
        rate = known * np.exp(0.4 * self.strength * extra)
        death = 0.015 * np.exp(0.08 * (age - 60)) * self.competing + 1e-12
        ends = rng.exponential(size=(2, size)) / [rate * np.exp(unexplained), death]
        time, status = ends.min(axis=0), 1 + ends.argmin(axis=0)
        time, status = np.minimum(time, 2 * HORIZON), np.where(time < 2 * HORIZON, status, 0)
        lost = self.censoring(people, rng) if self.censoring else np.inf

        def risk(rate):
            return rate / (rate + death) * -np.expm1(-HORIZON * (rate + death))

        columns |= {"factor": factor}
        columns |= {"a": risk(1.3 * known), "b": risk(rate), "true_time": time, "true_status": status}
        columns |= {"time": np.minimum(time, lost), "status": np.where(time <= lost, status, 0)}
        columns["case"] = ((status == 1) & (time <= HORIZON)).astype(int)
        return pd.DataFrame(columns)

    def study(self, *, uncensored=False, **keys):
        prefix = "true_" if uncensored else ""
        outcome = {"status": "case", "event": [1], "censored": [0]}
        if self.censoring:
            outcome |= {"time": f"{prefix}time", "status": f"{prefix}status"}
            outcome |= {"competing": [2]} if self.competing else {}
            keys["horizons"] = [HORIZON]
        if self.clusters:
            keys["cluster"] = "site"
        return {"outcome": outcome, "models": {"a": {"column": "a"}, "b": {"column": "b"}}, **keys}

    def population(self, size=1_000_000):
        """So many people, and clusters, that their results serve as the truth."""
        return replace(self, clusters=(1,) * (size // 20) if self.clusters else ()).draw(size, 0)

    @cache  # noqa: B019
    def size_for(self, events):
        """The number of people among whom this many events are seen by the horizon, on average."""
        cohort = self.population(100_000)
        return round(events / ((cohort.status == 1) & (cohort.time <= HORIZON)).mean())


CENSORING = {
    "Nobody in particular": Design(dropout(0.1)),
    "People at high risk": Design(dropout(0.1, lambda people: np.log(1.8) * people.factor)),
    "People at low risk": Design(dropout(0.1, lambda people: -np.log(1.8) * people.factor)),
    "People with a factor that one model lacks": Design(dropout(0.1, lambda people: 0.6 * people.extra)),
    "Late entrants, who are riskier, with one closing date": Design(closing_date),
    "The old": Design(dropout(0.1, lambda people: 0.06 * (people.age - 60))),
    "The young and the old": Design(dropout(0.04, lambda people: ((people.age - 60) / 14) ** 2)),
    "Everyone at age 80": Design(until_age(80, 80)),
    "Everyone between 80 and 83": Design(until_age(80, 83)),
    "The dead, with entry up to age 94": Design(
        dropout(0.015, lambda people: 0.11 * (people.age - 60)), ages=(40, 94)
    ),
    "Those under 45, who were admitted late": Design(recent_young),
    "Nobody in particular, with few people at old ages": Design(
        dropout(0.1), ages=(40, 100), sparse_old=True
    ),
}
