"""What a reader must know beside each model's results."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from riskbench.columns import is_unknown
from riskbench.dataset import Outcome
from riskbench.model import Model
from riskbench.spec.schema import TIMED, UnreadInput
from riskbench.spec.tables import names_a_table
from riskbench.study.comparison import Comparison
from riskbench.study.optimism import optimism
from riskbench.study.predictions import observed_kind


def cautions(name: str, comparison: Comparison) -> Iterator[str]:
    """What a reader must know beside this model's results."""
    predicted, cohort, outcome = comparison.models[name], comparison.cohort, comparison.outcome
    kind = predicted.prediction.kind
    if kind in TIMED and kind != observed_kind(outcome.type):
        yield f"It gives {kind} risk, while these data show {observed_kind(outcome.type)} risk."
    if predicted.model is None:
        return
    spec, data = predicted.model.spec, cohort.datasets[name]
    yield from _horizon_cautions(predicted.model, comparison.study.horizons, outcome)
    if spec.caveat:
        yield spec.caveat
    if in_force := [f"{name} = {value}" for name, value in options_in_force(predicted.model).items()]:
        yield f"Options: {', '.join(in_force)}."
    read = [input_name for input_name, each in spec.inputs.items() if not isinstance(each, UnreadInput)]
    absent = [input_name for input_name in read if is_unknown(data.columns[input_name]).all()]
    if unchecked := [input_name for input_name in absent if spec.inputs[input_name].unknown == "in_scope"]:
        yield f"Scope was not checked for: {', '.join(unchecked)}."
    if unknown := [input_name for input_name in absent if input_name not in unchecked]:
        yield f"Unknown for everyone: {', '.join(unknown)}."
    if caution := optimism(spec.fitted, spec, data, cohort):
        yield f"It {caution}"


def _horizon_cautions(model: Model[Any], horizons: tuple[float, ...], outcome: Outcome) -> Iterator[str]:
    if others := [f"{years:g}" for years in horizons if model.unpublished(years)]:
        yield f"It {model.horizon_limits()}, and is used here at {', '.join(others)} years."
    elif model.spec.kind == "probability" and model.published_horizons is None and outcome.time is not None:
        yield f"Its spec does not say that its probability was published for {horizons[0]:g} years."


def options_in_force(model: Model[Any]) -> dict[str, str]:
    """Those that bear on a study. A path is cut to its file's name, so that it reads alike on any machine."""
    return {
        name: Path(value).name if names_a_table(value) else value
        for name, value in model.options.items()
        if value and name not in model.subject_options
    }
