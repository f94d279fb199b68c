"""A small study of the bundled models, and a way to find one row of its results."""

CENSORED = {"time": "time", "status": "status", "event": [1], "censored": [0, 2]}
COMPETING = {**CENSORED, "competing": [2], "censored": [0]}
BINARY = {"status": "status", "event": [1], "censored": [0, 2]}
BCSC = {
    "models": {"bcsc": "bcsc-bbd"},
    "inputs": {"race": {"value": "white"}},
    "unknown": ["relatives_breast", "biopsies", "biopsy_result"],
}


def study(**keys):
    columns = {"a": {"column": "a"}, "b": {"column": "b"}}
    return {"outcome": COMPETING, "horizons": [5], "models": columns, "metrics": ["expected", "auc"], **keys}


def row(table, metric="expected", **keys):
    for key, value in {"metric": metric, "reference": "", "subgroup": "", **keys}.items():
        table = table[table[key] == value]
    assert len(table) == 1
    return table.iloc[0]
