"""The fit file: a study's keys about data, a method with its settings, and how to validate it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Self

from attrs import Factory, evolve, frozen

from riskbench.config.structure import keys_of, structure
from riskbench.config.tree import Node, Place, read_yaml, tree_of
from riskbench.data.settings import DataSettings
from riskbench.errors import InputError
from riskbench.stats.splits import Split


@frozen
class Validation:
    """A split, beside any keys of a study that say what to report."""

    shapes = (dict,)

    split: Split
    study: Place

    @classmethod
    def from_place(cls, place: Place) -> Self:
        keys = [str(child.keys[-1]) for child in place.children()]
        for key in keys:
            if key in ("models", "specs", "variations", "seed", *keys_of(DataSettings)):
                raise place.at(key).error(f"`{key}` does not go under `validation`, which uses the fit's own")
        others = [key for key in keys if key not in keys_of(Split)]
        return cls(
            structure(evolve(place, node=place.node.without(*others)), Split),
            evolve(place, node=place.node.without(*keys_of(Split))),
        )


@frozen(kw_only=True)
class FitFile(DataSettings):
    method: str
    parent: str | None = None
    """The model to start from: a registered name, or the path of a spec."""
    settings: Mapping[str, Node] = Factory(dict)
    """Typed by the method."""
    spec: Mapping[str, Node] = Factory(dict)
    """Keys for the spec that is written, laid over all others."""
    validation: Validation | None = None
    seed: int = 1
    suppress_below: int | None = None
    """As in a study, for what the fit writes and for its validation."""

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        for key, value in (("seed", self.seed), ("suppress_below", self.suppress_below or 0)):
            if value < 0:
                raise self.place.at(key).error("expected a whole number from 0")
        for key in ("extends", "engine", "fitted"):
            if key in self.spec:
                raise self.place.at("spec", key).error("the fit writes this; name a model under `parent`")

    def block(self, key: str) -> Place:
        """The place of `settings` or `spec`, which may have been left out."""
        place = self.place.at(key)
        return evolve(place, node=evolve(place.node, value=place.node.value or {}))


def load_fit_file(fit: str | Path | Mapping[str, object]) -> FitFile:
    if isinstance(fit, str | Path):
        return structure(read_yaml(Path(fit)), FitFile)
    if isinstance(fit, Mapping):
        return structure(tree_of(fit), FitFile)
    raise InputError(f"a fit is the path of a fit file or a mapping, not a {type(fit).__name__}")
