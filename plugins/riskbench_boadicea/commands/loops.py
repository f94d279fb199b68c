"""Finds the families that `predict` will refuse for their loops."""

import numpy as np

from riskbench import Dataset, load_model
from riskbench.toolkit import IntArray
from riskbench_boadicea.completion import completed
from riskbench_boadicea.imputation import Rules, impute
from riskbench_boadicea.kinship import Kin
from riskbench_boadicea.pedigree import ATTACHMENT, NOBODY, Members, Pedigrees
from riskbench_boadicea.records.checks import first_members
from riskbench_boadicea.records.codes import Impact
from riskbench_boadicea.records.records import Records

_MODEL = "boadicea"


def check_loops(records: Records) -> None:
    """The cost depends on the cancers and tests, so the model is asked. One loop is never too many."""
    recorded = records.pedigrees
    loops = _loops(completed(recorded).pedigrees)
    families = np.flatnonzero((loops > 1) & ~records.families_with(Impact.FAMILY))
    if not len(families):
        return
    from riskbench_boadicea.engine.model import LOOPS_TOO_COSTLY

    pedigrees = impute(completed(recorded.take(families)).pedigrees, Rules()).pedigrees
    person = np.flatnonzero(pedigrees.default_targets())
    if not len(person):
        return
    model = load_model(_MODEL)
    columns = {**model.spec.unknown_columns(len(person)), "age": pedigrees.age[person]}
    data = Dataset(len(person), columns, {ATTACHMENT: Members.of(pedigrees, person)})
    reasons = model.compute(data, [1.0], model.spec.kind).reasons
    assert reasons is not None
    refused = np.zeros(len(loops), dtype=bool)
    refused[families[pedigrees.family[person[reasons.labels() == LOOPS_TOO_COSTLY]]]] = True
    message = f"these {{loops}} loops would take {_MODEL} too long; leave out a related couple's children"
    records.faults.add(
        "loops-too-costly", first_members(recorded, refused), message, loops=loops[recorded.family]
    )


def _loops(pedigrees: Pedigrees) -> IntArray:
    """For each family, its number of independent loops: the links beyond those of a tree."""
    everyone, kin = np.arange(len(pedigrees)), Kin(pedigrees)
    has_parents = pedigrees.father != NOBODY
    couples = pedigrees.count(has_parents & (kin.sibship == everyone))
    later_twins = pedigrees.count((pedigrees.twin != NOBODY) & (pedigrees.twin != everyone) & ~has_parents)
    founders, components = (
        pedigrees.count(~has_parents),
        pedigrees.count(kin.components(twins=True) == everyone),
    )
    return couples - founders + later_twins + components
