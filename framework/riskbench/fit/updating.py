"""What the methods that update a registered model share."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from attrs import Factory, evolve, frozen

from riskbench.fit.fitter import Fit, FitData, Fitter, HeldOut
from riskbench.model import Model
from riskbench.spec.loading import load_model
from riskbench.spec.schema import Kind, Spec
from riskbench.spec.tables import located, names_a_table
from riskbench.spec.tree import Place


@frozen(kw_only=True)
class UpdateSettings:
    options: Mapping[str, str] = Factory(dict)
    """The parent's options, which become the new model's defaults."""
    place: Place = Place()


@frozen(eq=False, kw_only=True)
class Updated(Fit):
    parent: Model[Any]

    def held_out(self, model: Model[Any], data: FitData, horizons: Sequence[float], kind: Kind) -> HeldOut:
        """The parent comes first, as the reference for the update."""
        own = super().held_out(model, data, horizons, kind).predictions
        before = self.parent.predict(data.inputs, horizons, kind if kind in self.parent.kinds else None)
        name = self.parent.spec.name
        return HeldOut({f"{name} before" if name in own else name: before, **own})


Settings = TypeVar("Settings", bound=UpdateSettings)


class Updater(Fitter[Settings]):
    extends = True

    def __init__(self, settings: Settings, outline: Spec, parent: Spec | None) -> None:
        super().__init__(settings, outline, parent)
        assert parent is not None
        options = {name: located(value, settings.place) for name, value in settings.options.items()}
        self.model = load_model(parent, options)
        # An engine may read more than its spec declares, such as the SNPs of a table.
        self.outline = evolve(outline, inputs={**self.model.spec.inputs, **outline.inputs})

    def updated(self, spec: Mapping[str, Any], **found: Any) -> Updated:
        chosen = {
            name: {
                "default": self.settings.place.at("options", name).node
                if names_a_table(value)
                else self.model.options[name]
            }
            for name, value in self.settings.options.items()
        }
        options = chosen | spec.get("options", {})
        return Updated(spec={**spec, **({"options": options} if options else {})}, parent=self.model, **found)
