"""The `numbers` block of a pedigree model's spec."""

from collections.abc import Iterable, Mapping
from typing import Literal, Self, TypeAlias

import numpy as np
from attrs import Factory, evolve, frozen

from riskbench import Expression, Sourced
from riskbench.toolkit import FloatArray, Place, Problems, TableFile, choices
from riskbench_boadicea.pedigree import OLDEST

MAX_GENES = 15
MAX_LOCI = 8


ByAge: TypeAlias = Expression | Mapping[int, Expression]
"""An expression in `age`; or several, each under the age from which it holds."""


def by_age(pieces: ByAge, before: FloatArray, *, may_be_zero: bool = False) -> FloatArray:
    """The value at each whole age. `before` gives those below the first piece, and the number of ages."""
    values, ages = before.copy(), np.arange(len(before), dtype=np.float64)
    pieces = pieces if isinstance(pieces, Mapping) else {0: pieces}
    starts = sorted(pieces)
    for start, end in zip(starts, [*starts[1:], len(ages)], strict=False):
        held = (ages >= start) & (ages < end)
        values[held] = pieces[start].numbers({"age": ages}, len(ages))[held]
        wrong = held & ~(np.isfinite(values) & (values >= 0 if may_be_zero else values > 0))
        if wrong.any():
            least = "0 or more" if may_be_zero else "above 0"
            raise pieces[start].place.error(
                f"found {values[wrong][0]:g} at age {ages[wrong][0]:g}, expected {least}"
            )
    return values


@frozen(kw_only=True)
class Gene(Sourced):
    frequency: float
    """Of the allele; carriers are about twice as common."""
    ashkenazi_frequency: float | None = None
    relative_risks: Mapping[str, ByAge] = Factory(dict)
    """By cancer: carriers' incidence over the population's."""
    variance_assumed: Mapping[str, ByAge] = Factory(dict)
    """By cancer: the relative risks under which its polygenic variance was estimated, where they differ."""

    def __attrs_post_init__(self) -> None:
        for frequency in (self.frequency, self.ashkenazi_frequency):
            if frequency is not None and not 0 < frequency < 1:
                raise ValueError(f"found the frequency {frequency:g}, expected one between 0 and 1")


@frozen(kw_only=True)
class SecondCancer:
    diagnosis: str
    hazard_ratio: float
    """To a first cancer, in the same state."""

    def __attrs_post_init__(self) -> None:
        if self.hazard_ratio <= 0:
            raise ValueError(f"found the hazard ratio {self.hazard_ratio:g}, expected one above 0")


@frozen(kw_only=True)
class Cancer(Sourced):
    """One disease in one sex. Its key names its column in the tables of incidence."""

    diagnosis: str
    """Its name in pedigrees."""
    sex: Literal["female", "male"]
    variance: ByAge | None = None
    """Of the polygene's effect on the log hazard."""
    second: SecondCancer | None = None


@frozen(kw_only=True)
class Polygene(Sourced):
    loci: int

    def __attrs_post_init__(self) -> None:
        if not 1 <= self.loci <= MAX_LOCI:
            raise ValueError(f"found {self.loci} loci, expected 1 to {MAX_LOCI}")


@frozen(kw_only=True)
class Population(Sourced):
    incidence: TableFile
    mortality: TableFile | None = None


@frozen(kw_only=True)
class Category:
    when: Expression | None = None
    """The first category whose rule holds is hers. One without a rule only completes the population."""
    share: ByAge
    """Among women of the age at which hers was recorded."""
    relative_risk: ByAge


@frozen(kw_only=True)
class OfOneCancer(Sourced):
    cancer: str | None = None
    """The cancer whose risk it changes. Default: the one that is predicted."""


@frozen(kw_only=True)
class CategoryFactor(OfOneCancer):
    categories: tuple[Category, ...]
    from_now: bool = False
    """Whether it acts only from the age at which risk starts."""
    for_years: int | None = None

    def __attrs_post_init__(self) -> None:
        totals = self.shares().sum(axis=1)
        if abs((worst := totals[np.abs(totals - 1).argmax()]) - 1) > 0.01:
            raise ValueError(
                f"the shares must each be above 0 and sum to 1 at every age, but sum to {worst:g}"
            )
        if self.for_years is not None and not self.from_now:
            raise ValueError("`for_years` needs `from_now: yes`")

    def shares(self) -> FloatArray:
        """(ages, categories)"""
        columns = [by_age(category.share, np.zeros(OLDEST + 1)) for category in self.categories]
        return np.reshape(columns, (-1, OLDEST + 1)).T


@frozen(kw_only=True)
class NormalFactor(OfOneCancer):
    value: Expression
    mean: float
    sd: float
    log_relative_risk: float
    """Per standard deviation."""
    from_age: int = 0

    def __attrs_post_init__(self) -> None:
        if self.sd <= 0 or self.log_relative_risk == 0:
            raise ValueError("`sd` must be above 0, and `log_relative_risk` other than 0")


@frozen(kw_only=True)
class PolygenicScore(OfOneCancer):
    z: Expression
    alpha: Expression


@frozen(kw_only=True)
class Pathology(Sourced):
    """Each has an entry `population`, and one for any gene whose tumours differ from the population's."""

    cancer: str
    er_negative: TableFile
    triple_negative: TableFile
    """Given ER negative."""
    cytokeratins: Mapping[str, tuple[float, float, float]]
    """Given triple negative: the shares with neither, one and both of CK14 and CK5/6."""


@frozen(kw_only=True)
class Numbers:
    predicts: str
    end_age: int
    """Follow-up, and risk, stop on reaching it."""
    genes: Mapping[str, Gene]
    """In order of precedence: someone with two variants has the risks of the first."""
    polygene: Polygene | None = None
    cancers: Mapping[str, Cancer]
    populations: Mapping[str, Population]
    risk_factors: Mapping[str, CategoryFactor] = Factory(dict)
    normal_risk_factors: Mapping[str, NormalFactor] = Factory(dict)
    polygenic_score: PolygenicScore | None = None
    pathology: Pathology | None = None
    at_risk: Mapping[str, Expression] = Factory(dict)
    """Like the spec's `scope`, but someone who fails a rule keeps her carrier probabilities."""
    place: Place = Place()

    def __attrs_post_init__(self) -> None:
        problems = Problems()

        def require_known(names: Iterable[str], known: Iterable[str], place: Place) -> None:
            for name in names:
                if name not in known:
                    problems.add(place, f"{name!r} is not declared; {choices(name, known)}")

        require_known([self.predicts], self.cancers, self.place.at("predicts"))
        for gene in self.genes.values():
            require_known(gene.relative_risks, self.cancers, gene.place.at("relative_risks"))
            require_known(gene.variance_assumed, self.cancers, gene.place.at("variance_assumed"))
        for factor in (*self.risk_factors.values(), *self.normal_risk_factors.values(), self.polygenic_score):
            if factor and factor.cancer:
                require_known([factor.cancer], self.cancers, factor.place.at("cancer"))
        if pathology := self.pathology:
            require_known([pathology.cancer], self.cancers, pathology.place.at("cancer"))
            require_known(
                pathology.cytokeratins, ["population", *self.genes], pathology.place.at("cytokeratins")
            )
        needs_polygene = self.polygenic_score or any(cancer.variance for cancer in self.cancers.values())
        kinds = {(cancer.diagnosis, cancer.sex) for cancer in self.cancers.values()}
        faults = {
            ("polygene", "a `variance` or a `polygenic_score` needs a polygene"): needs_polygene
            and not self.polygene,
            ("end_age", f"expected an age from 1 to {OLDEST}"): not 1 <= self.end_age <= OLDEST,
            ("genes", f"at most {MAX_GENES} genes are allowed"): len(self.genes) > MAX_GENES,
            ("genes", "the frequencies sum to 1 or more"): self.frequencies.sum(axis=1).max() >= 1,
            ("cancers", "two have the same diagnosis and sex"): len(kinds) < len(self.cancers),
            ("populations", "declare at least one"): not self.populations,
        }
        for (key, message), found in faults.items():
            if found:
                problems.add(self.place.at(key), message)
        problems.raise_any()

    def for_predicted_cancer(self) -> Self:
        """Without the risk factors, and the polygenic score, of any other."""
        own, score = (None, self.predicts), self.polygenic_score
        return evolve(
            self,
            risk_factors={name: each for name, each in self.risk_factors.items() if each.cancer in own},
            normal_risk_factors={
                name: each for name, each in self.normal_risk_factors.items() if each.cancer in own
            },
            polygenic_score=score if score and score.cancer in own else None,
        )

    @property
    def frequencies(self) -> FloatArray:
        """(2, genes): in general, and in Ashkenazi families."""
        genes = self.genes.values()
        return np.array([[g.frequency for g in genes], [g.ashkenazi_frequency or g.frequency for g in genes]])

    @property
    def rules(self) -> list[Expression]:
        """Every expression that reads the spec's inputs."""
        categories = [category for factor in self.risk_factors.values() for category in factor.categories]
        score = self.polygenic_score
        return [
            *(category.when for category in categories if category.when),
            *(factor.value for factor in self.normal_risk_factors.values()),
            *((score.z, score.alpha) if score else ()),
            *self.at_risk.values(),
        ]
