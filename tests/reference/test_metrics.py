"""Real cohorts, run through the command, against other programs' values and published figures."""

import json
import math
from functools import cache

import pandas as pd
import pytest
import yaml

from tests.reference.folder import discovered, needs_reference

pytestmark = needs_reference

UNITS_PER_YEAR = {"years": 1, "months": 12, "days": 365.25}
# Reference families whose errors are ours too; and those of which only an estimate is.
WITH_ERRORS = {
    "x_observed": "observed",
    "x_log_eo": "eo_ratio",
    "x_auc": "auc",
    "x_brier": "brier",
    "x_ipa": "ipa",
    "c_harrell": "c_harrell",
    "c_uno": "c_uno",
    "x_nri_cont_ipcw": "nri_continuous",
    "x_idi": "idi",
    "x_nri_cat_ipcw": "nri",
    "x_nri_cat_ipcw_event": "nri_events",
    "x_nri_cat_ipcw_nonevent": "nri_nonevents",
    "observed": "observed",
}
ESTIMATES = {
    ("expected", "est"): "expected",
    ("eo", "est"): "eo_ratio",
    ("auc", "est"): "auc",
    ("brier", "est"): "brier",
    ("ipa", "est"): "ipa",
    ("c_wolbers_pec", "est"): "c_wolbers",
    ("cal_ipcw", "intercept"): "calibration_intercept",
    ("cal_ipcw", "slope"): "calibration_slope",
    ("cal_logit", "intercept"): "calibration_intercept",
    ("cal_logit", "slope"): "calibration_slope",
    ("cal_logit", "origin_slope"): "dispersion",
    ("cal_pseudo", "intercept"): "pseudo_intercept",
    ("cal_pseudo", "slope"): "pseudo_slope",
    ("ici_logit", "ici"): "ici",
    ("ici_logit", "e50"): "e50",
    ("ici_logit", "e90"): "e90",
}
ON_REQUEST = ["c_harrell", "c_uno", "dispersion", "eo_ratio_poisson", "pseudo_intercept", "pseudo_slope"]


@pytest.fixture
def evaluate(cli, tmp_path):
    """Run a cohort through the command, and give a function that finds a value by the reference's key."""

    def run(path, horizon=None, **keys):
        about = json.loads(path.read_text())
        cohort = pd.read_csv(path.with_suffix(".csv"))
        study = {
            "data": "cohort.csv",
            "outcome": {"status": "status", "event": [1], "censored": [0]},
            "models": {"a": {"column": "risk_a"}, "b": {"column": "risk_b"}},
            "subgroups": ["group"],
            "cuts": about["cuts"],
            "thresholds": about["thresholds"],
            "metrics": ["standard", *ON_REQUEST],
        }
        if "time" in cohort:
            cohort["time"] /= UNITS_PER_YEAR[about["time_unit"]]
            study["horizons"] = [horizon or about["horizon"] / UNITS_PER_YEAR[about["time_unit"]]]
            study["outcome"] |= {"time": "time"} | ({"competing": [2]} if 2 in cohort.status.array else {})
        if "weight" in cohort:
            study["weight"] = "weight"
        cohort.to_csv(tmp_path / "cohort.csv", index=False)
        (tmp_path / "study.yaml").write_text(yaml.safe_dump(study | keys))
        cli("evaluate", "study.yaml", "--out", "out")
        table = pd.read_csv(
            tmp_path / "out/results.csv", keep_default_na=False, na_values={"threshold": [""]}
        )
        return lambda key: ours(table, about["thresholds"], key)

    return run


def ours(table, thresholds, key):
    """Our value for a reference's key, or None where we offer no estimator of that definition."""
    family, subject, statistic = key.split(".")
    subject, _, level = subject.partition("@")
    threshold, column = None, {"est": "estimate", "se": "se", "lo": "lower", "hi": "upper"}.get(statistic)
    if family in WITH_ERRORS and statistic in ("est", "se"):
        metric = WITH_ERRORS[family]
    elif family.startswith("x_net_benefit_t"):
        metric, threshold = "net_benefit", thresholds[int(family[-1]) - 1]
    elif family == "net_benefit" and subject != "all":
        metric, threshold, column = "net_benefit", thresholds[int(statistic[1:]) - 1], "estimate"
    elif family == "eo_poisson":
        metric = "eo_ratio_poisson"
    elif family == "count":
        metric, column = "observed", statistic
    elif family == "cal_pseudo" and statistic.endswith("_se"):
        metric, column = "pseudo_" + statistic.removesuffix("_se"), "se"
    elif (family, statistic) in ESTIMATES and subject != "null":
        metric, column = ESTIMATES[family, statistic], "estimate"
    else:
        return None
    model, reference = {"all": ("", ""), "diff": ("b", "a")}.get(subject, (subject, ""))
    rows = table[
        (table.metric == metric)
        & (table.model == model)
        & (table.reference == reference)
        & (table.subgroup == (level and f"group={level}"))
        & (table.threshold.isna() if threshold is None else table.threshold == threshold)
    ]
    value = float(rows[column].item())
    return math.log(value) if (family, statistic) == ("x_log_eo", "est") else value


@pytest.mark.parametrize("path", discovered("metrics/*.json"), ids=lambda path: path.stem)
def test_estimates_and_errors_match(path, evaluate):
    values, find = json.loads(path.read_text())["values"], evaluate(path)
    found = {key: value for key in values if "_cluster" not in key and (value := find(key)) is not None}
    assert len(found) > 70
    assert found == pytest.approx({key: values[key] for key in found}, abs=1e-7)
    # The packages' errors follow other conventions, and come close.
    for key in values.keys() & {f"{family}.{model}.se" for family in ("auc", "brier") for model in "ab"}:
        assert find(f"x_{key}") == pytest.approx(values[key], rel=0.01)

    if clustered := [key for key in values if key.endswith("se_cluster")]:
        find = evaluate(path, cluster="cluster")
        found = {key: value for key in clustered if (value := find(key.removesuffix("_cluster"))) is not None}
        assert len(found) > 25
        assert found == pytest.approx({key: values[key] for key in found}, abs=1e-7)


@pytest.mark.parametrize(
    "path",
    [path for path in discovered("metrics/*.json") if json.loads(path.read_text()).get("published")],
    ids=lambda path: path.stem,
)
def test_published_estimates_come_out_to_the_printed_digits(path, evaluate):
    at_horizon = cache(lambda horizon: evaluate(path, horizon))
    found, printed = {}, {}
    for key, figure in json.loads(path.read_text())["published"].items():
        find = at_horizon(4.99 if "4.99 years" in figure.get("note", "") else None)
        if key.startswith("oe") and key.endswith(".est"):
            value = 1 / find(f"eo.{key.split('.')[1]}.est")
        elif key.startswith(("oe", "eo")) or (value := find(key)) is None:
            continue
        printed[key] = figure["published"]
        found[key] = f"{value:.{len(printed[key].partition('.')[2])}f}"
    assert len(found) >= 9
    assert found == printed
