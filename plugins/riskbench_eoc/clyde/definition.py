"""The model that a fit file defines: its settings, resolved against the inputs and the parent spec."""

from collections.abc import Sequence
from typing import Any

from riskbench import Spec, Variables
from riskbench.toolkit import Derived, Place, Shape, structure
from riskbench_eoc.clyde.settings import COHORT, STRATUM, Settings


class ModelDefinition:
    """The variables and terms of the outcome model, before any data are read."""

    def __init__(self, settings: Settings, outline: Spec, parent: Spec | None) -> None:
        self.settings, self.outline = settings, outline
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
        self.shapes = {name: Shape(name, term, self.variables) for name, term in settings.all_terms.items()}

    @property
    def columns(self) -> Sequence[str]:
        """The columns that the fit reads besides the inputs of the spec."""
        settings = self.settings
        wanted = {settings.site, *(settings.cohort.names if settings.cohort else ())}
        computed = {STRATUM, COHORT}
        for name, covariate in settings.covariates.items():
            wanted |= covariate.reads - computed
            (computed if covariate.equals else wanted).add(name)
        return sorted(wanted - self.outline.inputs.keys())
