"""Declares a fit's inputs from the data, whatever their columns are called."""

from typing import Any

import numpy as np

from riskbench.columns import Categories, Column
from riskbench.config.printed import TRUTH
from riskbench.config.tree import Node, Place
from riskbench.data.cohort import Cohort
from riskbench.parsing.spelling import YES_NO, cell_text, code_key
from riskbench.spec.vocabulary import CORE_VOCABULARY, shared_input

MOST_LEVELS = 100


def is_core_number(shared: Node | None) -> bool:
    """Age and BMI have one unit everywhere, so their declarations always hold."""
    return bool(shared and shared.file == CORE_VOCABULARY and shared.child("unit"))


def declaration(cohort: Cohort, name: str, given: Place) -> dict[str, Any]:
    """The `type`, and any `levels`, of an input. `given` is what its terms and the fit file imply."""
    column, is_category = cohort.column(name), given.at("type").node.value == "category"
    listed = given.at("levels").node.plain()
    if (shared := _shared_with_same_levels(name, column)) is not None:
        if shared["type"] == "category" and set(listed or ()) <= set(shared["levels"]):
            return shared
        if shared["type"] == "yes_no" and not is_category:
            return shared
        if shared["type"] == "yes_no" and set(listed or ()) == {"no", "yes"}:
            return shared | {"levels": None}
    if listed:
        return {}
    column = cohort.categories(name) if is_category else column
    levels = sorted(column.counts()) if isinstance(column, Categories) else []
    if not is_category and (not levels or any(map(_is_number, levels))):
        return {"type": "number"}
    if not is_category and {level.lower() for level in levels} <= TRUTH.keys():
        return {"type": "yes_no"}
    if not 0 < len(levels) <= MOST_LEVELS:
        raise given.error(f"{name} has {len(levels):,} levels, expected 1 to {MOST_LEVELS}; group them")
    return {"type": "category", "levels": levels}


def _shared_with_same_levels(name: str, column: Column) -> dict[str, Any] | None:
    """Where the data hold just the vocabulary's levels, it supplies their spelling and order."""
    shared = shared_input(name)
    declared: dict[str, Any] = shared.plain() if shared else {}
    if declared.get("type") not in ("yes_no", "category"):
        return None
    found = list(column.counts()) if isinstance(column, Categories) else np.unique(column[~np.isnan(column)])
    keys = {code_key(cell_text(level)) for level in found[: MOST_LEVELS + 1]}
    if declared["type"] == "yes_no":
        return {"type": "yes_no"} if keys <= YES_NO.keys() else None
    levels = declared["levels"]
    return {"type": "category", "levels": levels} if keys in (set(), set(map(code_key, levels))) else None


def _is_number(text: str) -> bool:
    return text.lstrip("+-").replace(".", "").replace(",", "").isdigit()
