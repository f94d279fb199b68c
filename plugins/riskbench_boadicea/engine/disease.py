"""A spec's numbers made ready for use, and the likelihood of each person's own data under them."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from attrs import frozen

from riskbench.toolkit import BoolArray, FloatArray, IntArray
from riskbench_boadicea.engine.factors import Factor, FactorDistribution
from riskbench_boadicea.engine.genetics import Genetics
from riskbench_boadicea.engine.hazards import Constraint, Hazards
from riskbench_boadicea.engine.numbers import Numbers
from riskbench_boadicea.engine.pathology import Tumours
from riskbench_boadicea.engine.rates import Rates
from riskbench_boadicea.markers import markers_of, unused_markers
from riskbench_boadicea.pedigree import Finding, GeneTest, Pedigrees, Sex


@frozen(eq=False)
class Site:
    """One cancer in one sex, among people whose risk factors are unknown."""

    constraint: Constraint
    by_cohort: Hazards
    cases: FloatArray
    """(cohorts, ages, classes): each class's share of the cases."""

    @classmethod
    def of(cls, constraint: Constraint) -> Self:
        cohorts = np.arange(len(constraint.incidence.cohorts))
        baselines, cases = constraint.solve(cohorts, FactorDistribution.none(len(constraint.polygene)))
        return cls(constraint, Hazards(baselines, constraint.polygene, cohorts), cases)

    @property
    def sex(self) -> Sex:
        return Sex[self.constraint.cancer.sex.upper()]

    def hazards(self, born: FloatArray) -> Hazards:
        return self.by_cohort[self.constraint.incidence.cohort(born)]

    def log_likelihood(
        self, pedigrees: Pedigrees, people: IntArray, ages: FloatArray, hazards: Hazards
    ) -> FloatArray:
        """(people, classes, levels): the history of people of this sex, if last seen at these ages."""
        cancer = self.constraint.cancer
        first = pedigrees.cancer(cancer.diagnosis)[people]
        counted = np.isfinite(ages + pedigrees.born[people])
        logs = np.zeros((len(people), *self.constraint.at_birth.shape))
        rows = np.flatnonzero(counted & (first.status != Finding.UNKNOWN))
        logs[rows] = _interval_log_likelihood(
            hazards[rows], 1.0, np.zeros(len(rows)), first.age[rows], ages[rows]
        )
        if cancer.second:
            second = pedigrees.cancer(cancer.second.diagnosis)[people]
            rows = np.flatnonzero(counted & first.affected & (second.status != Finding.UNKNOWN))
            # Both may be diagnosed at one age, so the year of the first is already a year at risk.
            start = np.floor(first.age[rows])
            logs[rows] += _interval_log_likelihood(
                hazards[rows], cancer.second.hazard_ratio, start, second.age[rows], ages[rows]
            )
        return logs


def _interval_log_likelihood(
    hazards: Hazards, ratio: float, start: FloatArray, diagnosed: FloatArray, last: FloatArray
) -> FloatArray:
    """The log likelihood from `start`: of a diagnosis in its year of age, or else of none by `last`."""
    end = np.where(np.isnan(diagnosed), last, np.floor(diagnosed))
    logs = -ratio * hazards.up_to(end, start)
    cases = np.flatnonzero(diagnosed < hazards.end_age)
    logs[cases] += np.log(-np.expm1(-ratio * hazards[cases].up_to(end[cases] + 1, end[cases])))
    return logs


@frozen(eq=False)
class Disease:
    numbers: Numbers
    genetics: Genetics
    sites: Mapping[str, Site]
    factors: tuple[Factor, ...]
    tumours: Tumours | None
    sensitivities: Mapping[str, float]
    """Of a search of each gene."""
    mortality: Rates | None

    @classmethod
    def of(
        cls,
        numbers: Numbers,
        incidence: Mapping[str, Rates],
        sensitivities: Mapping[str, float],
        mortality: Rates | None,
    ) -> Self:
        genetics = Genetics.of(len(numbers.genes), numbers.polygene.loci if numbers.polygene else 0)
        sites = {
            name: Site.of(Constraint.of(numbers, name, incidence[name], genetics)) for name in numbers.cancers
        }
        pathology = numbers.pathology
        tumours = Tumours.of(pathology, list(numbers.genes), numbers.end_age) if pathology else None
        return cls(numbers, genetics, sites, Factor.all_of(numbers), tumours, sensitivities, mortality)

    @property
    def predicted(self) -> Site:
        return self.sites[self.numbers.predicts]

    @property
    def founder_priors(self) -> FloatArray:
        """(2, genotypes, levels): in general, and in Ashkenazi families."""
        return np.array([self.genetics.founders(frequencies) for frequencies in self.numbers.frequencies])

    def founders(self, pedigrees: Pedigrees) -> FloatArray:
        """Each family's prior. One Ashkenazi member gives the whole family those frequencies."""
        return self.founder_priors[np.minimum(pedigrees.count(pedigrees.ashkenazi), 1)]

    def log_histories(
        self, pedigrees: Pedigrees, people: IntArray, ages: FloatArray, own: Hazards | None = None
    ) -> FloatArray:
        """(people, classes, levels): all their cancers. `own` replaces the predicted cancer's hazards."""
        logs = np.zeros((len(people), *self.predicted.constraint.at_birth.shape))
        for site in self.sites.values():
            rows = np.flatnonzero(pedigrees.sex[people] == site.sex)
            hazards = own if own and site is self.predicted else site.hazards(pedigrees.born[people])
            logs[rows] += site.log_likelihood(pedigrees, people[rows], ages[rows], hazards[rows])
        return logs

    def evidence(self, pedigrees: Pedigrees, log_histories: FloatArray) -> FloatArray:
        """(people, genotypes, levels): everyone's cancers, tumour markers and tests, up to a constant."""
        by_class = np.exp(log_histories - log_histories.max(axis=(1, 2), keepdims=True))
        if (
            self.tumours
            and self.numbers.pathology
            and len(women := np.flatnonzero(self._markers_counted(pedigrees)))
        ):
            site = self.sites[self.numbers.pathology.cancer]
            ages = pedigrees.cancer(site.constraint.cancer.diagnosis).age[women].astype(np.int64)
            cases = site.cases[site.constraint.incidence.cohort(pedigrees.born[women]), ages]
            markers = {name: codes[women] for name, codes in markers_of(pedigrees).items()}
            by_class[women] *= self.tumours.likelihood(markers, ages, cases)[:, :, None]
        evidence: FloatArray = by_class.take(self.genetics.classes, axis=1)

        fixed = np.zeros(len(pedigrees), dtype=bool)
        for allele, (gene, sensitivity) in enumerate(self.sensitivities.items(), start=1):
            if (results := pedigrees.tests.get(gene)) is not None:
                carries = np.any(self.genetics.alleles == allele, axis=1)[:, None]
                evidence[results == GeneTest.SEARCH_NEGATIVE] *= 1 - sensitivity * carries
                evidence[results == GeneTest.DIRECT_NEGATIVE] *= ~carries
                positive = results >= GeneTest.SEARCH_POSITIVE
                evidence[positive & ~fixed] *= (self.genetics.classes == allele)[:, None]
                fixed |= positive
        return evidence

    def ignored(self, pedigrees: Pedigrees) -> dict[str, BoolArray]:
        """What the pedigrees record that this model cannot use, and of whom."""
        ignored = {}
        positives = np.zeros(len(pedigrees), dtype=np.int8)
        for gene, results in pedigrees.tests.items():
            if gene in self.numbers.genes:
                positives += results >= GeneTest.SEARCH_POSITIVE
            else:
                tested = results != GeneTest.UNTESTED
                ignored[f"a {gene} test was ignored: the model lacks that gene"] = tested
        ignored["of one person's positive tests, only the first gene's was used"] = positives > 1

        unused = {name: cancer.affected for name, cancer in pedigrees.cancers.items()}
        for site in self.sites.values():
            cancer = site.constraint.cancer
            for name in unused.keys() & {cancer.diagnosis, cancer.second and cancer.second.diagnosis}:
                unused[name] = unused[name] & (pedigrees.sex != site.sex)
        for name, people in unused.items():
            ignored[f"a diagnosis ({name}) was ignored: the model lacks it, at least for that sex"] = people
        markers = unused_markers(markers_of(pedigrees), self._markers_counted(pedigrees))
        return ignored | {"a tumour marker that the model cannot use was ignored": markers}

    def _markers_counted(self, pedigrees: Pedigrees) -> BoolArray:
        """Whose tumour markers count."""
        if not self.numbers.pathology or "ER" not in pedigrees.markers:
            return np.zeros(len(pedigrees), dtype=bool)
        site = self.sites[self.numbers.pathology.cancer]
        in_time = pedigrees.cancer(site.constraint.cancer.diagnosis).age < self.numbers.end_age
        known = pedigrees.markers["ER"] != Finding.UNKNOWN
        return np.asarray(in_time & known & (pedigrees.sex == site.sex))
