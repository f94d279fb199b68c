"""What the methods that update a registered model share."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from attrs import Factory, evolve, frozen

from riskbench.config.tree import Place
from riskbench.dataset import Outcome
from riskbench.engines.loading import load_model
from riskbench.errors import InputError
from riskbench.fit.fitter import Fit, FitData, Fitter, HeldOut
from riskbench.model import Model
from riskbench.spec.schema import Kind, Spec, UnreadInput
from riskbench.spec.tables import located, names_a_table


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
        own = self.model.spec
        unread = {name: each for name, each in own.inputs.items() if isinstance(each, UnreadInput)}
        self.outline = evolve(outline, inputs={**own.inputs, **outline.inputs, **unread})

    def require_kind(self, kind: Kind, outcome: Outcome) -> None:
        """Refuse data that show a kind of risk over time which the parent does not give."""
        if kind in self.model.kinds:
            return
        if outcome.time is None:
            advice = "give follow-up times in `outcome`"
        elif kind == "net":
            advice = "list the competing events under `competing` in `outcome`"
        else:
            advice = "to recalibrate that risk, move the events under `competing` in `outcome` to `censored`"
            if "age" in self.model.spec.inputs:
                advice += "; for absolute risk, use update-rates without `horizon`, which adds their rates"
        parent = self.model.spec
        raise InputError(f"these data show {kind} risk, and {parent.name} gives only {parent.kind}; {advice}")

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
