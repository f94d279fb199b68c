"""From a spec to a model, built by the engine that the spec names."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from riskbench import registry
from riskbench.config.structure import structure
from riskbench.errors import Problems, choices
from riskbench.model import Model
from riskbench.spec.loading import load_spec
from riskbench.spec.schema import Spec
from riskbench.spec.tables import located


def load_model(
    model: str | Path | Spec, options: Mapping[str, object] | None = None, folders: Sequence[Path] = ()
) -> Model[Any]:
    """Build a model from its spec.

    Args:
        model: A registered name, the path of a spec, or a `Spec`.
        options: Values for the spec's options. The others keep their defaults.
        folders: Further folders of specs in which to look for names.

    Returns:
        An instance of the engine that the spec names.

    Raises:
        InputError: For an unknown name or option, or a faulty spec.
    """
    spec = model if isinstance(model, Spec) else load_spec(model, folders)
    engine: type[Model[Any]] = registry.pick(
        registry.engines(), spec.engine, "engine", spec.place.at("engine")
    )
    numbers = structure(spec.place.at("numbers"), engine.numbers_type)
    return engine(spec, numbers, _chosen_options(spec, options or {}))


def as_model(
    model: str | Path | Spec | Model[Any], options: Mapping[str, object] | None = None
) -> Model[Any]:
    """A model from any of the ways to name one."""
    if not isinstance(model, Model):
        return load_model(model, options)
    return load_model(model.spec, {**model.options, **options}) if options else model


def _chosen_options(spec: Spec, given: Mapping[str, object]) -> dict[str, str]:
    problems = Problems()
    chosen = {
        name: located(option.default, spec.place.at("options", name, "default"))
        for name, option in spec.options.items()
    }
    for name, value in given.items():
        if name not in spec.options:
            problems.add(spec.name, f"there is no option {name!r}; {choices(name, spec.options)}")
            continue
        allowed = {choice.casefold(): choice for choice in spec.options[name].choices}
        if allowed and str(value).casefold() not in allowed:
            problems.add(
                f"{spec.name}, option {name}", f"found {value!r}; {choices(str(value), allowed.values())}"
            )
        chosen[name] = allowed.get(str(value).casefold(), str(value))
    problems.raise_any()
    return chosen
