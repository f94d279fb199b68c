"""Small pedigrees for the engine's tests."""

import numpy as np

from riskbench_boadicea.pedigree import NOBODY, Pedigrees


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
