"""Someone who knows everyone's predictors, and so their risks, tries to name cases from the files."""

import re

import numpy as np
import pandas as pd
import pytest

import riskbench

SIZE, MODELS = 5000, ("old", "new")


@pytest.fixture(scope="module")
def women():
    random = np.random.default_rng(3)
    marker = random.normal(size=SIZE)
    old = 1 / (1 + np.exp(4.4 - 0.8 * marker))
    case = random.random(SIZE) < old
    # An odd number of cases has a median that is one woman's value.
    case[np.flatnonzero(case)[: 1 - case.sum() % 2]] = False
    job = random.choice(["nurse", "teacher"], SIZE).astype(object)
    job[np.flatnonzero(case)[0]] = "astronaut"
    return pd.DataFrame(
        {
            "marker": marker,
            "job": job,
            "site": random.choice(["north", "south"], SIZE),
            "old": old,
            "new": old * np.exp(0.01 * random.normal(size=SIZE)),
            "case": case.astype(int),
        }
    )


def written(women, folder, **keys):
    highest = women.query("case == 1")["old"].max()
    study = {
        "outcome": {"status": "case", "event": [1], "censored": [0]},
        "models": {name: {"column": name} for name in MODELS},
        "subgroups": ["site"],
        "characteristics": ["marker", "job"],
        "thresholds": [0.02, float(highest), float(highest * (1 + 1e-9))],
    }
    riskbench.write_report(riskbench.evaluate(study | keys, women), folder)
    return folder


def read(folder, file):
    table = pd.read_csv(folder / file)
    texts = table.filter(["subgroup", "reference"])
    return table.assign(**{name: table[name].astype(object).where(table[name].notna(), "") for name in texts})


def members(known, label):
    return (
        np.ones(SIZE, dtype=bool) if not label else (known["site"] == label.removeprefix("site=")).to_numpy()
    )


def highest(known, model, among, count):
    """This many of these women, from the highest risk down."""
    return among & (known[model].where(among).rank(ascending=False) <= count).to_numpy()


def from_roc(known, cases, label, model, false_positive_rates, sensitivities):
    among, events = members(known, label), cases[label]
    for x, y in zip(false_positive_rates, sensitivities, strict=True):
        yield highest(known, model, among, round(x * (among.sum() - events) + y * events)), round(y * events)


def from_tables(known, cases, folder):
    """Groups of women, each with its number of cases."""
    for (label, model), rows in read(folder, "tables/roc.csv").groupby(["subgroup", "model"]):
        yield from from_roc(known, cases, label, model, rows["false_positive_rate"], rows["sensitivity"])
    bins = read(folder, "tables/risk_distribution.csv").dropna(subset="share_events")
    bins["events"] = bins["share_events"] * bins["subgroup"].map(cases)
    for table in (bins, read(folder, "tables/calibration.csv")):
        for (label, model), rows in table.groupby(["subgroup", "model"]):
            for cut, events in zip(rows["risk_from"][::-1], rows["events"][::-1].cumsum(), strict=True):
                yield members(known, label) & (known[model] >= cut).to_numpy(), round(events)
    for row in read(folder, "tables/decision.csv").query("strategy == 'model'").itertuples():
        above = (known[row.model] >= row.threshold * (1 - 1e-12)).to_numpy()
        yield above, round(row.net_benefit * SIZE * (1 - row.threshold) + row.threshold * above.sum())
    results = read(folder, "results.csv").query("metric == 'sensitivity' and reference == ''")
    for row in results.dropna(subset="estimate").itertuples():
        above = (known[row.model] >= row.threshold * (1 - 1e-12)).to_numpy()
        yield members(known, row.subgroup) & above, round(row.estimate * row.events)


def from_table_one(known, cases, folder):
    rows = read(folder, "tables/characteristics.csv").query("outcome == 'event'")
    jobs = rows.query("characteristic == 'job'").dropna(subset="n")
    yield np.ones(SIZE, dtype=bool), cases[""]
    yield known["job"].isin(jobs["level"]).to_numpy(), jobs["n"].sum()
    for row in jobs.itertuples():
        yield (known["job"] == row.level).to_numpy(), row.n
    if (median := np.isclose(known["marker"], rows["median"].max(), rtol=1e-12, atol=0)).any():
        yield median, 1


def from_figure(known, cases, folder):
    paths = re.findall(r'<path d="(M [^"]*)"\s+clip-path', (folder / "figures/roc.svg").read_text())
    *_, diagonal, old, new = (
        np.array(re.findall(r"[\d.]+", path), dtype=float).reshape(-1, 2) for path in paths
    )
    for model, points in zip(MODELS, (old, new), strict=True):
        yield from from_roc(
            known, cases, "", model, *((points - diagonal[0]) / (diagonal[1] - diagonal[0])).T
        )


def named(women, folder, source):
    """If one group has as many more cases than another as it has other members, those are all cases."""
    cases = read(folder, "results.csv").groupby("subgroup")["events"].first()
    known = women.drop(columns="case")
    groups, events = map(
        np.array, zip((np.zeros(SIZE, dtype=bool), 0), *source(known, cases, folder), strict=True)
    )
    beyond = groups.astype(np.float32) @ (~groups).T.astype(np.float32)
    pairs = np.argwhere((beyond > 0) & (beyond == events[:, None] - events))
    return {row for one, other in pairs for row in np.flatnonzero(groups[one] & ~groups[other])}


@pytest.fixture(scope="module")
def open_folder(women, tmp_path_factory):
    return written(women, tmp_path_factory.mktemp("open"), suppress_below=0)


@pytest.fixture(scope="module")
def default_folder(women, tmp_path_factory):
    return written(women, tmp_path_factory.mktemp("default"))


@pytest.mark.parametrize(("source", "least"), [(from_tables, 60), (from_figure, 40), (from_table_one, 2)])
def test_cases_can_be_named_only_when_suppression_is_off(women, open_folder, default_folder, source, least):
    found = named(women, open_folder, source)
    assert len(found) >= least
    assert women["case"][list(found)].mean() > 0.95
    assert named(women, default_folder, source) == set()


def test_a_coarse_curve_does_not_turn_at_a_case(women, default_folder):
    curve = read(default_folder, "tables/roc.csv").query("subgroup == '' and model == 'old'")[1:-1]
    cases = women["case"].sum()
    ranks = np.rint(curve["false_positive_rate"] * (SIZE - cases) + curve["sensitivity"] * cases).astype(int)
    assert len(ranks) > 8
    assert women.sort_values("old", ascending=False)["case"].iloc[ranks - 1].mean() < 0.25


def test_a_lone_level_is_named_in_no_file(open_folder, default_folder):
    for folder, expected in ((open_folder, True), (default_folder, False)):
        assert any("astronaut" in path.read_text() for path in folder.rglob("*.*")) == expected
