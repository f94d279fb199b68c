"""Small studies for the tests of results and reports."""

import numpy as np
import pandas as pd

OUTCOME = {"time": "time", "status": "status", "event": [1], "competing": [2], "censored": [0]}
BINARY = {"status": "status", "event": [1], "censored": [0, 2]}
AWKWARD = ("_first $x^2$", "<script>alert(1)</script>", "=HYPERLINK(1)", "東京 \x1b[31m[bold]", "W" * 45)

# Ten people, of whom the last is left out by a rule and the one before has no prediction.
TEN = pd.DataFrame(
    {
        "id": [f"woman-{number}" for number in range(10)],
        "age": [40, 50, 60, 70, 45, 55, 65, 42, 52, 30],
        "site": ["a", "a", "a", "b", "b", "b", "b", None, "a", "a"],
        "time": [1, 2, 3, 4, 5, 6, 7, 9, 9, 9],
        "status": [1, 2, 0, 1, 0, 1, 0, 0, 0, 0],
        "risk": [0.5, 0.1, 0.2, 0.4, 0.1, 0.3, 0.2, 0.1, None, 0.1],
    }
)


def ten(**changes):
    return {
        "id": "id",
        "outcome": OUTCOME,
        "horizons": [5],
        "models": {"theirs": {"column": "risk"}},
        "include": {"35 or older": "age >= 35"},
        "subgroups": ["site"],
        "suppress_below": 0,
        **changes,
    }


def cohort(size=600, seed=1, sites=("north", "south", "rare"), shares=(0.6, 0.39, 0.01)):
    random = np.random.default_rng(seed)
    score = random.normal(size=size)
    ends = [
        random.uniform(1, 25, size),
        random.exponential(40 * np.exp(-0.7 * score)),
        random.exponential(90, size),
    ]
    risks = {
        f"risk{number}": 1 - np.exp(-np.exp(0.7 * score + 0.2 * number * random.normal(size=size)) / 8)
        for number in range(6)
    }
    return pd.DataFrame(
        {
            "id": [f"woman-{number}" for number in range(size)],
            "age": random.integers(40, 70, size),
            "site": random.choice(sites, size, p=shares),
            "time": np.min(ends, axis=0),
            "status": np.argmin(ends, axis=0),
            "score": score,
            **risks,
        }
    )


def study(names=("old", "new"), **changes):
    return {
        "id": "id",
        "outcome": OUTCOME,
        "horizons": [5],
        "models": {name: {"column": f"risk{number}"} for number, name in enumerate(names)},
        "cuts": [0.1, 0.2],
        **changes,
    }
