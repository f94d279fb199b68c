"""Small pedigrees for the engine's tests."""

from functools import cache

import numpy as np
from attrs import evolve

from riskbench import Categories, Dataset, load_model
from riskbench_boadicea.pedigree import (
    ATTACHMENT,
    CANCERS,
    MARKERS,
    NOBODY,
    Cancer,
    Finding,
    GeneTest,
    Members,
    Pedigrees,
    Sex,
)


def linked(father, mother, twin=None, starts=None):
    """People of whom nothing is known but how they are related."""
    size = len(father)
    starts = np.array([0, size] if starts is None else starts)
    return Pedigrees(
        starts=starts,
        family_ids=np.array([f"F{family}" for family in range(len(starts) - 1)], dtype=object),
        ids=np.array([f"p{person}" for person in range(size)], dtype=object),
        father=np.array(father),
        mother=np.array(mother),
        twin=np.full(size, NOBODY) if twin is None else np.array(twin),
        sex=np.full(size, -1),
        age=np.full(size, np.nan),
        born=np.full(size, np.nan),
        **{flag: np.zeros(size, dtype=bool) for flag in ("dead", "ashkenazi", "target")},
    )


def family(**people):
    """One family. Each person is a dict; `parents` names two others, and a cancer or gene is a key.

    By default a person is a woman born in 1985, of unknown age, with no cancer.
    """
    names, rows = list(people), list(people.values())

    def column(key, default):
        return np.array([row.get(key, default) for row in rows])

    parents = [[names.index(name) for name in row.get("parents", "").split()] or [NOBODY] * 2 for row in rows]
    twin = [names.index(row["twin"]) if "twin" in row else NOBODY for row in rows]
    onsets = {name: column(name, np.nan).astype(float) for name in (*CANCERS, "colorectal")}
    keys = dict.fromkeys(key for row in rows for key in row)
    return evolve(
        linked(*np.transpose(parents), twin),
        ids=np.array(names, dtype=object),
        sex=column("sex", Sex.FEMALE),
        age=column("age", np.nan).astype(float),
        born=column("born", 1985).astype(float),
        **{flag: column(flag, False) for flag in ("dead", "ashkenazi", "target")},
        cancers={name: Cancer(np.isfinite(ages).astype(int), ages) for name, ages in onsets.items()},
        tests={key: column(key, GeneTest.UNTESTED) for key in keys if key.isupper() and key not in MARKERS},
        markers={key: column(key, Finding.UNKNOWN) for key in keys if key in MARKERS},
    )


def daughter(her, mother=None, father=None, **others):
    """A woman, who comes first, with her parents."""
    return family(
        her={"parents": "father mother", **her},
        father={"sex": Sex.MALE, **(father or {})},
        mother=mother or {},
        **others,
    )


def inbred(generations):
    """Brothers and sisters who marry, generation after generation: each such marriage adds a loop."""
    father = [NOBODY, NOBODY] + [2 * (person // 2) for person in range(2 * generations + 2)]
    pedigrees = linked(father, [NOBODY if parent == NOBODY else parent + 1 for parent in father])
    women = np.arange(len(father)) % 2 == 1
    onset = np.where(women & (np.arange(len(father)) % 4 == 1), 42.0, np.nan)
    return evolve(
        pedigrees,
        sex=np.where(women, Sex.FEMALE, Sex.MALE),
        age=np.full(len(father), 50.0),
        born=np.full(len(father), 1960.0),
        cancers={"breast": Cancer(np.isfinite(onset).astype(int), onset)},
    )


@cache
def model_of(name="boadicea", **options):
    return load_model(name, options)


def dataset(model, pedigrees, people=(0,), **inputs):
    people = np.array(people)
    columns = model.spec.unknown_columns(len(people)) | {"age": pedigrees.age[people]}
    for name, given in inputs.items():
        values, levels = np.broadcast_to(given, len(people)), model.spec.inputs[name].levels
        columns[name] = Categories.of(values.tolist(), levels) if levels else values.astype(float)
    return Dataset(len(people), columns, {ATTACHMENT: Members.of(pedigrees, people)})


def predicted(pedigrees, years=10.0, people=(0,), model=None, kind=None, **inputs):
    model = model or model_of()
    return model.predict(dataset(model, pedigrees, people, **inputs), [years], kind)


def risk(pedigrees, years=10.0, **others):
    return predicted(pedigrees, years, **others).values[0, 0]
