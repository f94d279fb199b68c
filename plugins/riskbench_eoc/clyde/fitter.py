"""The method as `riskbench fit` sees it. The sampler is imported only when there is something to fit."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Any

from riskbench import Fit, FitData, Fitter, Spec, inputs_of
from riskbench_eoc.clyde.definition import ModelDefinition
from riskbench_eoc.clyde.settings import COHORT, STRATUM, Settings


class ClydeFitter(Fitter[Settings]):
    name = "clyde"
    settings_type = Settings

    def __init__(self, settings: Settings, outline: Spec, parent: Spec | None) -> None:
        super().__init__(settings, outline, parent)
        self.definition = ModelDefinition(settings, outline, parent)
        if not find_spec("polyagamma"):
            raise settings.place.error(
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
        return self.definition.columns

    def fit(self, data: FitData) -> Fit:
        from riskbench_eoc.clyde.nested import fit_nested

        return fit_nested(self.definition, data)
