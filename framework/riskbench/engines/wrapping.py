"""What the engines of updated models share: they hold another engine's model, and adjust its risks.

Such a spec keeps the numbers of the base model, and adds the list `updates`. Its last entry belongs to
this engine and names the base model's engine, so an updated model can be updated again.
"""

from collections.abc import Mapping
from functools import reduce
from typing import Any, ClassVar, Generic, Self, TypeVar

from attrs import evolve, frozen

from riskbench.columns import BoolArray, Categories
from riskbench.config.structure import structure
from riskbench.config.tree import Node, Place, tree_of
from riskbench.dataset import Attachment, Dataset
from riskbench.engines.loading import load_model
from riskbench.model import Model
from riskbench.spec.schema import Kind, Sourced, Spec

UPDATES = "updates"


@frozen(kw_only=True)
class Base:
    """The engine and kind of the base model, which the spec's own keys no longer give."""

    engine: str
    kind: Kind


@frozen(kw_only=True)
class Update(Sourced):
    of: Base


@frozen
class Layers:
    shapes: ClassVar[tuple[type, ...]] = (dict,)

    last: Place
    others: Node
    """The numbers without that last update."""

    @classmethod
    def from_place(cls, place: Place) -> Self:
        updates = place.at(UPDATES).node.value
        if not (isinstance(updates, list) and updates):
            raise ValueError(f"this engine needs the list `{UPDATES}`, which `riskbench fit` writes")
        earlier = tree_of({UPDATES: updates[:-1] or None})
        return cls(place.at(UPDATES, len(updates) - 1), place.node.overlaid(earlier))


Step = TypeVar("Step", bound=Update)


class Wrapper(Model[Layers], Generic[Step]):
    numbers_type = Layers
    update_type: type[Step]

    def __init__(self, spec: Spec, numbers: Layers, options: Mapping[str, str]) -> None:
        super().__init__(spec, numbers, options)
        self.update = structure(numbers.last, self.update_type)
        place = Place(spec.place.node.replaced(["numbers"], numbers.others))
        base = evolve(
            spec, engine=self.update.of.engine, kind=self.update.of.kind, numbers=numbers.others, place=place
        )
        self.base: Model[Any] = load_model(base, options)
        # The base model knows which inputs it reads, and which disease it predicts.
        self.spec = evolve(spec, inputs=self.base.spec.inputs, outcome=self.base.spec.outcome)
        self.subject_options = self.base.subject_options

    @property
    def outcomes(self) -> tuple[str, ...]:
        return self.base.outcomes

    @property
    def published_horizons(self) -> tuple[float, ...] | None:
        return self.base.published_horizons

    def subjects(self, data: Dataset) -> BoolArray:
        return self.base.subjects(data)

    def sample_attachments(self, data: Dataset, seed: int | None) -> Mapping[str, Attachment]:
        return self.base.sample_attachments(data, seed)


def first_reason(*reasons: Categories | None) -> Categories | None:
    given = [each for each in reasons if each is not None]
    return reduce(Categories.otherwise, given) if given else None


def wrapped(parent: Spec, engine: str, source: str, update: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of a spec that lay one more update over a parent."""
    earlier = [place.node for place in parent.place.at("numbers", UPDATES).children()]
    entry = {
        "of": {"engine": parent.engine, "kind": parent.kind},
        "source": source,
        "status": "derived",
        **update,
    }
    return {"engine": engine, "numbers": {UPDATES: [*earlier, entry]}}
