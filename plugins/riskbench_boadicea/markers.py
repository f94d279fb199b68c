"""Tumour markers of a first breast cancer, and which of them the pathology model can use."""

from collections.abc import Mapping

import numpy as np

from riskbench.toolkit import BoolArray, IntArray
from riskbench_boadicea.pedigree import MARKERS, Finding, Pedigrees


def markers_of(pedigrees: Pedigrees) -> dict[str, IntArray]:
    """Everyone's `Finding` for each marker, including those that the pedigrees lack."""
    unknown = np.full(len(pedigrees), Finding.UNKNOWN, dtype=np.int8)
    return dict.fromkeys(MARKERS, unknown) | dict(pedigrees.markers)


def unused_markers(markers: Mapping[str, IntArray], counted: BoolArray) -> BoolArray:
    """Who has a marker that the likelihood does not read, given those whose tumours are counted."""
    known = {name: codes != Finding.UNKNOWN for name, codes in markers.items()}
    er_negative = counted & (markers["ER"] == Finding.NO)
    triple = er_negative & (markers["PR"] == Finding.NO) & (markers["HER2"] == Finding.NO)
    decided = triple | er_negative & ((markers["PR"] == Finding.YES) | (markers["HER2"] == Finding.YES))
    basal = triple & known["CK14"] & known["CK56"]
    used = {"ER": counted, "PR": decided, "HER2": decided, "CK14": basal, "CK56": basal}
    return np.asarray(np.any([known[name] & ~used.get(name, np.False_) for name in known], axis=0))
