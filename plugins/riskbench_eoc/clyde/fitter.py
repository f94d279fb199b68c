"""The method as `riskbench fit` sees it. The sampler is imported only when there is something to fit."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Any

from riskbench import Fit, FitData, Fitter, Spec, Variables, inputs_of
from riskbench.toolkit import Derived, Place, Shape, structure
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
        self.shapes = {name: Shape(name, term, self.variables) for name, term in settings.all_terms.items()}
        if not find_spec("polyagamma"):
            raise own.error(
                "the method clyde needs polyagamma: install riskbench with its extra [clyde]. Where "
                "polyagamma has no wheel, as for Python 3.14, that takes a C compiler"
            )

    @classmethod
    def defaults(cls, settings: Settings) -> Mapping[str, Any]:
        """Whatever the terms read is an input. Only age and what the strata read must be known."""
        strata = {STRATUM: settings.strata} if settings.strata else {}
        needed = {"age", *inputs_of({}, strata)}
        inputs = {
            name: declared | {"unknown": "refuse" if name in needed else "average"}
            for name, declared in inputs_of(settings.all_terms, {**settings.derived, **strata}).items()
            if name not in (STRATUM, COHORT)
        }
        return {"inputs": inputs}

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
