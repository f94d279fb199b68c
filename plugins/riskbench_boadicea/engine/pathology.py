"""What the markers of a first breast cancer say of the woman's gene class."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from attrs import frozen

from riskbench.toolkit import FloatArray, IntArray, TableFile
from riskbench_boadicea.engine.numbers import Pathology
from riskbench_boadicea.engine.rates import AGE, column_within, steps
from riskbench_boadicea.pedigree import MARKERS, Finding

POPULATION = "population"


@frozen(eq=False)
class Tumours:
    """Shares of tumours. The last axis is the population, then each gene."""

    er_negative: FloatArray
    triple_negative: FloatArray
    """Both by age; the second is among the ER negative."""
    cytokeratins: FloatArray
    """Among the triple negative, by how many of the two are positive."""

    @classmethod
    def of(cls, declared: Pathology, genes: Sequence[str], end_age: int) -> Self:
        columns = [POPULATION, *genes]

        def by_age(table: TableFile) -> FloatArray:
            starts = table.numbers(AGE)
            shares = [
                column_within(table, name if name in table.names else POPULATION, 1) for name in columns
            ]
            return np.column_stack([steps(starts, s, np.arange(end_age), s[starts.argmin()]) for s in shares])

        given = declared.cytokeratins
        if POPULATION not in given or any(
            abs(sum(each) - 1) > 0.01 or min(each) < 0 for each in given.values()
        ):
            raise declared.place.at("cytokeratins").error(f"give `{POPULATION}`, and shares that sum to 1")
        cytokeratins = np.column_stack([given.get(name, given[POPULATION]) for name in columns])
        return cls(by_age(declared.er_negative), by_age(declared.triple_negative), cytokeratins)

    def likelihood(self, markers: Mapping[str, IntArray], ages: IntArray, cases: FloatArray) -> FloatArray:
        """(women, classes), given each class's share of the cases of her age and cohort."""
        er, pr, her2, ck14, ck56 = (markers[name][:, None] for name in MARKERS)
        negative, triple = self.er_negative[ages], self.triple_negative[ages]
        positives = (ck14 == Finding.YES).astype(int) + (ck56 == Finding.YES)
        basal = np.where(
            (ck14 == Finding.UNKNOWN) | (ck56 == Finding.UNKNOWN), 1, self.cytokeratins[positives[:, 0]]
        )
        subtype = np.select(
            [(pr == Finding.YES) | (her2 == Finding.YES), (pr == Finding.NO) & (her2 == Finding.NO)],
            [1 - triple, triple * basal],
            1.0,
        )
        shares = np.where(er == Finding.YES, 1 - negative, negative * subtype)
        # Non-carriers have what makes the mixture equal the population's share.
        shares[:, 0] = np.maximum(shares[:, 0] - (cases * shares)[:, 1:].sum(axis=1), 0) / cases[:, 0]
        return shares
