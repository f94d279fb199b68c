"""The `settings` of a fit file whose method is `clyde`."""

from collections.abc import Mapping

from attrs import Factory, frozen

from riskbench import Term
from riskbench.toolkit import Derived, Estimate, Place, Problems
from riskbench_eoc.clyde.covariate import Covariate

STRATUM, COHORT = "stratum", "cohort"
MAX_SWEEPS = 1_000_000


@frozen(kw_only=True)
class Settings:
    site: str
    """The column of study sites."""
    cohort: Derived | None = None
    """Bands of the year of birth."""
    strata: Derived | None = None
    """The age groups. Default: the parent's."""
    derived: Mapping[str, Derived] = Factory(dict)
    """Variables for the terms, beside the parent's."""
    terms: Mapping[str, Term | None]
    matched: tuple[str, ...] = ()
    """The terms on which controls were matched, which all four nested models keep."""
    by_cohort: tuple[str, ...] = ()
    """The terms whose coefficients vary with the birth cohort."""
    snps: Mapping[str, Estimate | None] = Factory(dict)
    """Counts of alleles, each with its prior: a log odds ratio and its 95% interval."""
    covariates: Mapping[str, Covariate] = Factory(dict)
    chains: int = 4
    warmup: int = 200
    draws: int = 1000
    """From each chain."""
    place: Place = Place()

    @property
    def all_terms(self) -> dict[str, Term]:
        """The terms, then the SNPs."""
        terms = {name: term or Term(place=self.place.at("terms", name)) for name, term in self.terms.items()}
        return terms | {name: Term(place=self.place.at("snps", name)) for name in self.snps}

    def __attrs_post_init__(self) -> None:
        problems, at = Problems(), self.place.at
        for key, least, most in (("chains", 2, 64), ("warmup", 20, MAX_SWEEPS), ("draws", 50, MAX_SWEEPS)):
            if not least <= getattr(self, key) <= most:
                problems.add(at(key), f"found {getattr(self, key)}, expected {least} to {most:,}")
        for key in ("matched", "by_cohort"):
            for name in getattr(self, key):
                if name not in self.terms:
                    problems.add(at(key), f"there is no term {name!r}; use some of: {', '.join(self.terms)}")
        if not self.cohort and (
            self.by_cohort or any(COHORT in each.reads for each in self.covariates.values())
        ):
            problems.add(at("cohort"), "this is missing; give bands of the year of birth")
        if not self.terms and not self.snps:
            problems.add(at("terms"), "name at least one term")
        for name, prior in self.snps.items():
            if name in self.terms:
                problems.add(at("snps", name), "this is also under `terms`; keep one")
            if prior and (
                prior.lower is None or prior.upper is None or not prior.lower < prior.value < prior.upper
            ):
                problems.add(
                    at("snps", name), "expected a log odds ratio inside its interval: 0.15 (0.1 to 0.2)"
                )
        problems.raise_any()
