"""A small weighted cohort, and fits of the method to it."""

from functools import cache
from pathlib import Path

import numpy as np

from riskbench import fit_model, registry
from riskbench.config.tree import read_yaml, tree_of
from tests.fit.cohorts import COMPETING

EXAMPLE = Path(__file__).parents[3] / "examples/fit-bcsc.yaml"


@cache
def women():
    """A simulated cohort in which the rare findings and the cancers are kept, and most others are not."""
    everyone = registry.simulators()["bcsc"].simulate(400_000, 1)
    kept = (everyone.status == 1) | everyone.biopsy_result.isin(["atypia", "lcis"])
    return everyone.assign(weight=np.where(kept, 1, 20))[kept | (everyone.id % 20 == 0)]


def tice(data=None, **settings):
    fit = {"method": "tice", "parent": "bcsc-bbd", "outcome": COMPETING, "weight": "weight", "id": "id"}
    return fit_model(
        fit | {"cluster": "id", "settings": {"intervals": [5], **settings}}, women() if data is None else data
    )


@cache
def example():
    changes = {"simulate": None, "validation": None, "weight": "weight", "settings": {"intervals": [0.01, 5]}}
    return fit_model(read_yaml(EXAMPLE).overlaid(tree_of(changes)).value, women())
