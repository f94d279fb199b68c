"""The spec that a fit writes, in layers: the method's defaults, the parent, the fit, and the user's keys."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from attrs import evolve, frozen

from riskbench.config.tree import Node, Place, tree_of
from riskbench.data.cohort import Cohort
from riskbench.engines.loading import load_model
from riskbench.fit.fitter import Fit
from riskbench.fit.input_types import declaration, is_core_number
from riskbench.fit.settings import FitFile
from riskbench.model import Model
from riskbench.spec.catalogue import NOT_INHERITED, catalogue, locate, resolved_tree
from riskbench.spec.loading import spec_of
from riskbench.spec.schema import Spec
from riskbench.spec.vocabulary import shared_input


@frozen(eq=False)
class Draft:
    base: Node
    users: Node
    parent: Spec | None

    @classmethod
    def of(cls, file: FitFile, defaults: Mapping[str, Any], name: str, *, extends: bool) -> Self:
        base, parent = tree_of(defaults), None
        title = f"A model fitted by the method {file.method}"
        citation = {"citation": f"Fitted with riskbench, by the method {file.method}."}
        if file.parent:
            tree = resolved_tree(locate(file.parent, place=file.place.at("parent")))
            parent = spec_of(tree)
            title = f"{parent.title}, fitted anew by the method {file.method}"
            base = tree_of(_beside(defaults, parent))
            base = base.overlaid(_inherited(tree, file.parent, extends=extends))
            if ordered := [name for name, declared in parent.inputs.items() if declared.monotone]:
                # Refitted coefficients need not be monotone, as the parent's were.
                base = base.overlaid(tree_of({"inputs": {name: {"monotone": None} for name in ordered}}))
        elif extends:
            raise file.place.error(f"the method {file.method} starts from a model; name it under `parent`")
        elif "outcome" not in file.spec and "outcome" not in defaults:
            raise file.block("spec").error("name the disease, as in spec: {outcome: breast_cancer}")
        head = {"name": f"{name}-fitted" if name in catalogue() else name, "title": title}
        return cls(
            tree_of(head | ({} if extends else citation)).overlaid(base), file.block("spec").node, parent
        )

    def tree(self, keys: Mapping[str, Any]) -> Node:
        """The spec as it is written, with these keys from the fit."""
        return self.base.overlaid(tree_of(keys)).overlaid(self.users)

    def outline(self) -> Spec:
        """A spec with the inputs and scope to come, and no terms."""
        tree = resolved_tree(self.tree({"engine": "logistic", "kind": "score"}))
        no_terms = evolve(tree, value={"numbers": tree_of({"effects": []})})
        return spec_of(tree.without("numbers").overlaid(no_terms))

    def model(self, fit: Fit) -> Model[Any]:
        return load_model(spec_of(resolved_tree(self.tree(fit.spec))))

    def untyped_inputs(self) -> list[str]:
        """The inputs that neither the parent nor the fit file declares, and that the data decide."""
        inputs = Place(self.tree({})).at("inputs").children()
        return [str(place.keys[-1]) for place in inputs if not self._is_declared(place)]

    def _is_declared(self, place: Place) -> bool:
        name = str(place.keys[-1])
        own, shared = Place(self.users).at("inputs", name).node, shared_input(name)
        if own.child("type"):
            return place.at("type").node.value != "category" or bool(place.node.child("levels"))
        if place.node.child("type"):
            # A term's `levels` or `reference` make it a category, whatever the vocabulary says of the name.
            return place.at("type").node.value != "category" or self._from_parent(name)
        # An entry under `spec.inputs` without a `type` asks for the vocabulary's, as in any spec.
        return self._from_parent(name) or is_core_number(shared) or bool(shared and own.value is not None)

    def _from_parent(self, name: str) -> bool:
        return self.parent is not None and name in self.parent.inputs

    def typed_by(self, cohort: Cohort) -> Self:
        inputs = Place(self.tree({})).at("inputs")
        found = {name: declaration(cohort, name, inputs.at(name)) for name in self.untyped_inputs()}
        return evolve(self, base=self.base.overlaid(tree_of({"inputs": found})))


def _beside(defaults: Mapping[str, Any], parent: Spec) -> Mapping[str, Any]:
    """A method's defaults, without the inputs that the parent declares or derives."""
    derived = [place.keys[-1] for place in parent.place.at("numbers", "derived").children()]
    inputs = defaults.get("inputs", {})
    return {
        **defaults,
        "inputs": {name: inputs[name] for name in inputs if name not in (*parent.inputs, *derived)},
    }


def _inherited(parent: Node, named: str, *, extends: bool) -> Node:
    """A parent's notes say how far it was verified, which no longer holds."""
    if not extends:
        return tree_of({key: node for key in ("outcome", "scope", "inputs") if (node := parent.child(key))})
    if Path(named).suffix.lower() in (".yaml", ".yml"):
        # Copied in, since a file may move or change.
        return parent.without(*NOT_INHERITED, "extends", "notes")
    return tree_of({"extends": named, "notes": []})
