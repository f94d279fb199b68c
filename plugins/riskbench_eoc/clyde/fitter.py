"""The method as `riskbench fit` sees it. The sampler is imported only when there is something to fit."""

from collections.abc import Sequence
from typing import Any

from riskbench import Derived, Fit, FitData, Fitter, Place, Shape, Spec, Term, Variables, structure
from riskbench_eoc.clyde.settings import COHORT, STRATUM, Settings


class ClydeFitter(Fitter[Settings]):
    name = "clyde"
    settings_type = Settings

    def __init__(self, settings: Settings, outline: Spec, parent: Spec | None) -> None:
        super().__init__(settings, outline, parent)
        own, inherited = settings.place, parent.place.at("numbers") if parent else Place()
        for name in {STRATUM, COHORT} & {settings.site, *outline.inputs, *settings.covariates}:
            raise own.error(f"{name} has a meaning of its own here; map that column to another name")
        # Where each derived variable is written, with the strata last.
        self.places = {
            str(each.keys[-1]): each for at in (inherited, own) for each in at.at("derived").children()
        }
        if (strata := (own if settings.strata else inherited).at("strata")).node.value:
            self.places[STRATUM] = strata
        self.inherited_population = inherited.at("population").children()
        derived: dict[str, Any] = {name: structure(place, Derived) for name, place in self.places.items()}  # type: ignore[arg-type]
        self.variables = Variables(outline.inputs, derived)
        terms = {name: term or Term(place=own.at("terms", name)) for name, term in settings.terms.items()}
        terms |= {name: Term(place=own.at("snps", name)) for name in settings.snps}
        self.shapes = {name: Shape(name, term, self.variables) for name, term in terms.items()}

    @property
    def columns(self) -> Sequence[str]:
        settings = self.settings
        wanted = {settings.site, *(settings.cohort.names if settings.cohort else ())}
        computed = {STRATUM, COHORT}
        for name, covariate in settings.covariates.items():
            wanted |= covariate.reads - computed
            (computed if covariate.equals else wanted).add(name)
        return sorted(wanted - self.outline.inputs.keys())

    def fit(self, data: FitData) -> Fit:
        from riskbench_eoc.clyde.nested import fit_nested

        return fit_nested(self, data)
