"""The invented models A, B and C of the reference pedigrees, as arguments for `peel`."""

import csv

import numpy as np

from riskbench_boadicea.engine.genetics import Genetics
from riskbench_boadicea.pedigree import NOBODY
from tests.boadicea.engine.families import linked

# In C, a carrier hands on her own variant or none, and a child who gets both counts as carrying the first.
_ONE_VARIANT_EACH = Genetics(
    np.array([[0, 0], [0, 1], [0, 2]]), np.array([[0, 1, 2], [1, 1, 1], [2, 1, 2]]), 3
)
MODELS = {
    "A": (Genetics.of(1, 0), [0.9801, 0.0198, 0.0001], [1, 10, 20]),
    "B": (Genetics.of(1, 3), [0.9801, 0.0198, 0.0001], [1, 10, 20]),
    "C": (_ONE_VARIANT_EACH, [0.990, 0.004, 0.006], [1, 15, 9]),
}


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def minnesota_families(path):
    families = {}
    for row in rows_of(path):
        age = row["endage"] and int(float(row["endage"]))
        person = {"id": row["id"], "father": row["fatherid"], "mother": row["motherid"], "sex": row["sex"]}
        person |= {"age": str(age), "affected": row["cancer"], "carrier": "", "mz": ""}
        families.setdefault(row["famid"], []).append(person)
    return list(families.values())


def arguments(model, families):
    """Each family is a list of rows, as in `pedigree.csv`."""
    genetics, founders, relative_risks = MODELS[model]
    people = [(family, row) for family, rows in enumerate(families) for row in rows]
    index = {(family, row["id"]): place for place, (family, row) in enumerate(people)}
    first_twin = {}
    for place, (family, row) in enumerate(people):
        if row["mz"]:
            first_twin.setdefault((family, row["mz"]), place)
    links = {
        name: [known.get((family, row[column]), NOBODY) for family, row in people]
        for name, column, known in [
            ("father", "father", index),
            ("mother", "mother", index),
            ("twin", "mz", first_twin),
        ]
    }
    pedigrees = linked(**links, starts=np.cumsum([0, *map(len, families)]))

    risks = np.outer(relative_risks, np.exp(1.2 * genetics.level_values))
    evidence = np.array([_evidence(row, risks) for _, row in people])
    priors = np.tile(np.outer(founders, genetics.level_shares), (len(families), 1, 1))
    return genetics, pedigrees, priors, evidence, np.arange(len(people))


def _evidence(row, risks):
    factor = np.ones_like(risks)
    if row["sex"] and row["age"] and row["affected"]:
        age = float(row["age"])
        hazard = {"F": 0.06, "M": 0.002}[row["sex"]] * risks * (age / 80) ** 4
        factor = np.exp(-hazard) * (4 * hazard / age if row["affected"] == "1" else 1)
    if row["carrier"]:
        factor[slice(0, 1) if row["carrier"] == "1" else slice(1, None)] = 0
    return factor
