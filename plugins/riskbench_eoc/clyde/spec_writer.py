"""The fitted model as an ordinary spec: a score, like the paper's Table 4."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from riskbench import Categories, Dataset
from riskbench.toolkit import Column, Place, TableFile
from riskbench_eoc.clyde.definition import ModelDefinition
from riskbench_eoc.clyde.settings import STRATUM
from riskbench_eoc.clyde.summary import Table

MAX_POINTS = 10


def spec_keys(
    definition: ModelDefinition, coefficients: Table, controls: Dataset, fewest: int
) -> dict[str, Any]:
    estimates: dict[str, Any] = {}
    for row in coefficients:
        text = f"{row['median']:.6g} ({row['lower']:.6g} to {row['upper']:.6g})"
        estimates[row["term"]] = (
            {**estimates.get(row["term"], {}), row["stratum"]: text} if row["stratum"] else text
        )
    derived = {name: place.node.plain() for name, place in definition.places.items()}
    strata = derived.pop(STRATUM, None)
    numbers = {
        "derived": derived,
        "strata": strata,
        "effects": {
            "source": "Posterior medians with 95% intervals, from Clyde's method",
            "status": "derived",
            "scale": "log",
            "terms": {name: shape.written(estimates) for name, shape in definition.shapes.items()},
        },
        "population": _population(definition, controls, fewest),
    }
    caveat = "This score is a log odds without an intercept."
    if strata:
        caveat += " Compare it within strata."
    return {
        "engine": "logistic",
        "kind": "score",
        "caveat": caveat,
        "numbers": {key: value for key, value in numbers.items() if value},
    }


def _population(definition: ModelDefinition, controls: Dataset, fewest: int) -> dict[str, Any]:
    """The parent's distributions, and the controls' own for any other input that the spec averages."""
    blocks = {str(place.keys[-1]): _self_contained(place) for place in definition.inherited_population}
    described = {name for key, block in blocks.items() for name in np.atleast_1d(block.get("of", key))}
    reads = {name for shape in definition.shapes.values() for name in shape.reads}
    for name in sorted(definition.variables.roots(reads, described) - described):
        if definition.outline.inputs[name].unknown == "average" and (
            shares := _shares(controls.columns[name], fewest)
        ):
            source = "The controls of the fitted data whose value is known"
            blocks[name] = {"source": source, "status": "derived", "shares": shares}
    return blocks


def _self_contained(place: Place) -> dict[str, Any]:
    """A block with its table inline, since the new spec will stand in another folder."""
    block: dict[str, Any] = place.node.plain()
    if isinstance(block.get("table"), str):
        table = TableFile.from_place(place.at("table"))
        block["table"] = [list(table.names), *map(list, zip(*map(table.text, table.names), strict=True))]
    return block


def _shares(column: Column, fewest: int) -> Mapping[str, int]:
    """Counts of each value; of many values, zero and the means of equal groups of the others.

    A value that few controls have could identify them, so it is averaged with its neighbours.
    """
    if isinstance(column, Categories):
        return dict.fromkeys(column.levels, 0) | column.counts()
    known = np.sort(column[~np.isnan(column)])
    if len(np.unique(known)) > MAX_POINTS:
        groups = [known[known == 0], *np.array_split(known[known != 0], MAX_POINTS)]
        known = np.concatenate(
            [np.full(len(group), float(f"{group.mean():.5g}")) for group in groups if len(group)]
        )
    shares, start, ends = {}, 0, np.cumsum(np.unique(known, return_counts=True)[1]).tolist()
    for end in ends:
        # Yes and no have no mean, and a rare one is refused as a term.
        if len(ends) <= 2 or end == len(known) or min(end - start, len(known) - end) >= fewest:
            group, start = known[start:end], end
            value = group[0] if group[0] == group[-1] else float(f"{group.mean():.5g}")
            shares[f"{value:.15g}"] = len(group)
    return shares
