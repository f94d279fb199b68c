"""One cancer's hazard by gene class and polygene level, constrained to give the population's incidence."""

from typing import Self

import numpy as np
from attrs import frozen

from riskbench.toolkit import FloatArray, IntArray
from riskbench_boadicea.engine.factors import FactorDistribution
from riskbench_boadicea.engine.genetics import Genetics
from riskbench_boadicea.engine.numbers import Cancer, Numbers, by_age
from riskbench_boadicea.engine.rates import Rates

_MIN_INCIDENCE = 1e-12  # so that a diagnosis at an age with no registered cases is rare, not impossible
_MAX_CUMULATIVE_HAZARD = 600  # a cumulative hazard past which survival would round to 0


@frozen(eq=False)
class Hazards:
    """Some people's hazards, constant within each year of age."""

    baselines: FloatArray
    """(profiles, classes, ages)"""
    polygene: FloatArray
    """(ages, levels): the polygene's hazard ratios."""
    profile: IntArray
    """Each person's."""

    def __getitem__(self, people: IntArray) -> "Hazards":
        return Hazards(self.baselines, self.polygene, self.profile[people])

    @property
    def end_age(self) -> int:
        return len(self.polygene)

    @property
    def yearly(self) -> FloatArray:
        """(profiles, ages, classes, levels)"""
        return self.baselines.transpose(0, 2, 1)[..., None] * self.polygene[:, None]

    def up_to(self, end: FloatArray, start: FloatArray | float = 0.0) -> FloatArray:
        """(people, classes, levels): the hazard summed between two ages. There is none after the end age."""
        ages = np.arange(self.end_age)
        exposure = np.minimum(end[:, None], ages + 1) - np.maximum(np.reshape(start, (-1, 1)), ages)
        exposed = self.baselines[self.profile]
        exposed *= np.maximum(exposure, 0)[:, None]
        return exposed @ self.polygene


@frozen(eq=False)
class Constraint:
    """What one cancer's hazards must average to."""

    cancer: Cancer
    incidence: Rates
    at_birth: FloatArray
    """(classes, levels): the population's shares."""
    relative_risks: FloatArray
    """(ages, genes)"""
    polygene: FloatArray
    """(ages, levels): the polygene's hazard ratios."""

    @classmethod
    def of(cls, numbers: Numbers, name: str, incidence: Rates, genetics: Genetics) -> Self:
        cancer, ones = numbers.cancers[name], np.ones(numbers.end_age)
        variance = by_age(cancer.variance or {}, 0 * ones, may_be_zero=True)
        risks = np.empty((len(ones), len(numbers.genes)))
        for column, gene in zip(risks.T, numbers.genes.values(), strict=True):
            column[:] = by_age(gene.relative_risks.get(name, {}), ones)
            assumed = by_age(gene.variance_assumed.get(name, {}), column)
            variance += _explained(gene.frequency, assumed) - _explained(gene.frequency, column)
        if variance.min() < 0:
            raise cancer.place.error(
                f"at age {variance.argmin()} the genes explain more than the whole variance"
            )
        at_birth = genetics.by_class(genetics.founders(numbers.frequencies[0]))
        return cls(
            cancer, incidence, at_birth, risks, np.exp(np.outer(np.sqrt(variance), genetics.level_values))
        )

    def solve(self, cohorts: IntArray, distribution: FactorDistribution) -> tuple[FloatArray, FloatArray]:
        """The baselines (groups, classes, ages), and the classes' shares of cases (groups, ages, classes).

        Going up in age, among those still free of the cancer, each gene's carriers have its relative risk
        times the incidence, and non-carriers have what is left.
        """
        incidence = np.maximum(self.incidence.yearly[cohorts], _MIN_INCIDENCE)
        groups, ages = incidence.shape
        unaffected = np.repeat(self.at_birth[None], groups, axis=0)
        baselines, cases = np.empty((2, groups, ages, len(self.at_birth)))
        history = np.empty((groups, ages, self.at_birth.size))
        for age in range(ages):
            # Earlier diagnoses have depleted the women with high relative risks, most in high-risk states.
            points, shares = (
                distribution.points[:, :, age, None, None],
                distribution.shares[:, :, age, None, None],
            )
            past = (distribution.earlier[:, age, :, :age] @ history[:, :age]).swapaxes(0, 1)
            shares = shares * np.exp(-np.minimum(past, _MAX_CUMULATIVE_HAZARD)).reshape(-1, *unaffected.shape)
            shares *= unaffected / shares.sum(axis=0)

            classes = unaffected.sum(axis=2)
            cases[:, age, 1:] = self.relative_risks[age] * classes[:, 1:] / classes.sum(axis=1, keepdims=True)
            cases[:, age, 0] = 1 - cases[:, age, 1:].sum(axis=1)
            if cases[:, age, 0].min() <= 0:
                raise self.cancer.place.error(
                    f"at age {age} carriers alone would have more than all the cases; "
                    "lower the genes' frequencies or relative risks"
                )
            exposed = (shares * points).sum(axis=0) @ self.polygene[age]
            baselines[:, age] = cases[:, age] * (incidence[:, age] * classes.sum(axis=1))[:, None] / exposed
            hazards = baselines[:, age, :, None] * self.polygene[age]
            history[:, age] = hazards.reshape(groups, -1)
            unaffected = np.maximum((shares * np.exp(-points * hazards)).sum(axis=0), 1e-300)
        return np.ascontiguousarray(baselines.transpose(0, 2, 1)), cases


def _explained(frequency: float, relative_risks: FloatArray) -> FloatArray:
    """The variance of the log hazard that a gene accounts for."""
    others = (1 - frequency) ** 2
    carriers = 1 - others
    return np.log((others + carriers * relative_risks**2) / (others + carriers * relative_risks) ** 2)
