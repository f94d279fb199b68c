"""Small models and data sets, written in a line or two."""

import numpy as np
import yaml

from riskbench import Categories, Dataset, load_model
from riskbench.config.tree import tree_of
from riskbench.spec.loading import spec_of

SOURCED = {"source": "made up", "status": "assumed"}
NUMBER = {"type": "number", "unknown": "refuse"}
YES_NO = {"type": "yes_no", "unknown": "refuse"}
AVERAGED = {"type": "yes_no", "unknown": "average"}


def category(*levels, unknown="refuse"):
    return {"type": "category", "levels": levels, "unknown": unknown}


def parsed(text):
    return yaml.load(text, Loader=yaml.BaseLoader)


def model_of(
    inputs, terms, *, engine="logistic", kind="score", scale="log", options=None, chosen=None, **numbers
):
    effects = SOURCED | {"scale": scale, "terms": parsed(terms)}
    effects |= {key: numbers.pop(key) for key in ("intercept", "snps") if key in numbers}
    spec = {"name": "m", "title": "m", "citation": "none", "outcome": "x", "engine": engine, "kind": kind}
    spec |= {"inputs": inputs, "options": options, "numbers": {"effects": effects, **numbers}}
    return load_model(spec_of(tree_of(spec)), chosen)


def rates(*rows, header=("from_age", "to_age", "rate"), **keys):
    return SOURCED | {"per": 1, "table": [header, *rows]} | keys


def risk_model(terms="{x: 1}", inputs=None, **numbers):
    """By default the relative risk is exp(x), at a hazard of 0.01 and a mortality of 0.02 from 40 to 80."""
    numbers = {
        "kind": "absolute",
        "standardise": "none",
        "incidence": rates((40, 80, 0.01)),
        "competing": {"death": rates((40, 80, 0.02))},
    } | numbers
    return model_of({"age": NUMBER, **(inputs or {"x": NUMBER})}, terms, engine="relative_risk", **numbers)


def people(model, **given):
    """Inputs that are left out, or None, are unknown. One value stands for everyone."""
    size = max(np.size(values) for values in given.values())
    columns = model.spec.unknown_columns(size)
    for name, values in given.items():
        values, levels = np.broadcast_to(np.array(values, dtype=object), size), model.spec.inputs[name].levels
        columns[name] = Categories.of(values, levels) if levels else values.astype(float)
    return Dataset(size, columns)


def predicted(model, horizons=(), kind=None, **given):
    return model.predict(people(model, **given), horizons, kind)


def scores(model, **given):
    return predicted(model, **given).values[0]


def risk(model, years, kind=None, age=50, x=0, **more):
    return predicted(model, [years], kind, age=age, x=x, **more).values[0]


INPUTS = {"age": NUMBER, "x": NUMBER, "smoker": YES_NO, "grade": category("a", "b", "c")}
PEOPLE = {"age": [40, 50, 60], "x": [1, 4, 9], "smoker": [1, 0, 1], "grade": ["a", "b", "c"]}
