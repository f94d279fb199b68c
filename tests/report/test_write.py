import re
from concurrent.futures import ThreadPoolExecutor, wait
from html import unescape
from xml.etree import ElementTree

import matplotlib
import pandas as pd
import pytest

import riskbench
from riskbench.metric import Metric
from riskbench.stats.statistic import Statistic
from tests.report.cohorts import AWKWARD, BINARY, TEN, cohort, study, ten

QUICK = {"metrics": ["eo_ratio"], "subgroups": []}


def files(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def text_of(report):
    return unescape(re.sub(r"<[^>]*>", " ", report.read_text()))


@pytest.fixture(scope="module")
def results():
    data = cohort(300, sites=AWKWARD[:4], shares=None)
    return riskbench.evaluate(
        study(AWKWARD[:2], subgroups=["site"], title="<i>A</i> & B", simulated=True), data
    )


@pytest.fixture(scope="module")
def folder(results, tmp_path_factory):
    return riskbench.write_report(results, tmp_path_factory.mktemp("report")).parent


def test_the_sections_come_in_order(folder):
    html = (folder / "report.html").read_text()
    first = ["Summary", "Calibration", "Subgroups", "Discrimination", "Reclassification", "Clinical use"]
    assert re.findall("<h2>(.*)</h2>", html)[:6] == first
    assert html.index("Simulated data") < html.index("Absolute risk is compared") < html.index("<h2>")


def test_results_keep_every_digit(folder, results):
    written = pd.read_csv(folder / "results.csv", engine="pyarrow")
    assert list(written) == list(results.table)
    pd.testing.assert_series_equal(written["estimate"], results.table["estimate"], check_exact=True)


def test_the_bytes_repeat_whatever_the_users_style(folder, results, tmp_path):
    with matplotlib.rc_context({"font.size": 30, "axes.grid": True, "text.usetex": True}):
        riskbench.write_report(results, tmp_path)
    assert files(tmp_path) == files(folder)


def test_reports_from_threads_neither_touch_nor_see_the_users_settings(folder, results, tmp_path):
    seen, outs = set(), [tmp_path / "a", tmp_path / "b"]
    with matplotlib.rc_context({"font.size": 30}), ThreadPoolExecutor(2) as threads:
        before = {**matplotlib.rcParams.copy(), "lines.linewidth": 7, "backend": None}
        writing = [threads.submit(riskbench.write_report, results, out) for out in outs]
        while wait(writing, timeout=0.002).not_done:
            seen.add(matplotlib.rcParams["font.size"])
            matplotlib.rcParams["lines.linewidth"] = 7
        assert {**matplotlib.rcParams.copy(), "backend": None} == before
    assert seen == {30}
    assert type(matplotlib.rcParams) is matplotlib.RcParams
    assert files(outs[0]) == files(outs[1]) == files(folder)


def test_users_text_stays_text_and_no_id_is_written(folder):
    for name, content in files(folder).items():
        assert b"woman-" not in content
        if not name.endswith(".csv"):
            assert b"<script" not in content
            assert b"<i>" not in content
    assert "'=HYPERLINK" in (folder / "tables/characteristics.csv").read_text()
    for path in (folder / "figures").iterdir():
        ElementTree.parse(path)
    assert f"{AWKWARD[0]}: AUC" in "".join(
        ElementTree.parse(folder / "figures/roc-5y.svg").getroot().itertext()
    )


def test_only_our_own_stale_files_are_removed(tmp_path):
    riskbench.write_report(riskbench.evaluate(ten(**QUICK), TEN), tmp_path)
    (tmp_path / "figures/mine.svg").write_text("mine")
    (tmp_path / "figures/roc-5y.svg").write_text("edited")
    riskbench.write_report(riskbench.evaluate(ten(**QUICK, horizons=[], outcome=BINARY), TEN), tmp_path)
    left = set(files(tmp_path))
    assert {"figures/mine.svg", "figures/roc-5y.svg", "figures/calibration.svg"} < left
    assert not {"figures/calibration-5y.svg", "tables/follow_up.csv"} & left


def test_an_edited_output_is_replaced_only_by_force(folder, results, tmp_path):
    riskbench.write_report(results, tmp_path)
    (tmp_path / "results.csv").write_text("edited")
    with pytest.raises(riskbench.InputError, match=r"results\.csv has been edited"):
        riskbench.write_report(results, tmp_path)
    riskbench.write_report(results, tmp_path, force=True)
    assert files(tmp_path) == files(folder)


def test_an_input_is_never_overwritten(tmp_path):
    TEN.to_csv(tmp_path / "results.csv", index=False)
    before = files(tmp_path)
    with pytest.raises(riskbench.InputError, match="is an input"):
        riskbench.write_report(riskbench.evaluate(ten(**QUICK), tmp_path / "results.csv"), tmp_path)
    assert files(tmp_path) == before


def test_a_plugins_metric_appears_with_its_method(monkeypatch, tmp_path):
    spread = Metric(
        name="spread",
        label="Spread of risk",
        method="It is a range (Doe 2001).",
        compute=lambda _: Statistic(0.4321),
    )
    monkeypatch.setattr("riskbench.registry.metrics", lambda: {"spread": spread})
    text = text_of(riskbench.write_report(riskbench.evaluate(ten(metrics=["spread"]), TEN), tmp_path))
    for words in ("Spread of risk by subgroup", "0.43", "It is a range (Doe 2001)."):
        assert words in text


def test_cautions_follow_the_results_and_the_methods_say_what_was_run(tmp_path):
    settings = ten(
        **QUICK,
        models={"theirs": {"column": "risk", "kind": "net"}},
        cluster="id",
        confidence=0.9,
        variations={"young": {"include": {"under 60": "age < 60"}, "cluster": None}},
    )
    text = text_of(riskbench.write_report(riskbench.evaluate(settings, TEN), tmp_path))
    assert text.index("Table 1") < text.index("It gives net risk") < text.index("Figure 1")
    for words in (
        "set against net risk from theirs",
        "within clusters (id)",
        "Confidence intervals are 90%",
        "include.under 60 = age < 60; no cluster",
        "35 or older",
    ):
        assert words in text
    assert "imulated" not in text


@pytest.mark.parametrize(
    ("changes", "data", "words"),
    [
        ({"models": {"s": {"column": "age", "kind": "score"}}}, TEN, "calibration cannot be judged"),
        ({}, TEN.assign(status=0), "0 events"),
        ({"outcome": BINARY, "horizons": []}, TEN.assign(status=1), "8 events"),
        (
            {"cuts": [0.5], "models": {"m": {"column": "risk", "miscalibrated": True}}},
            TEN.assign(risk=0.0),
            "Calibration at 5 years",
        ),
        ({}, TEN.iloc[[5]], "1 people"),
        (
            {"horizons": [2, 5], "models": {"m": {"column": {2: "risk", 5: "risk"}}}},
            TEN,
            "Performance at 2 years",
        ),
    ],
    ids=["score", "no events", "all events", "no risk", "one row", "two horizons"],
)
def test_odd_studies_have_reports(changes, data, words, tmp_path):
    report = riskbench.write_report(riskbench.evaluate(ten(**changes), data), tmp_path)
    assert words in text_of(report)
    assert not re.search(r"\b(nan|inf|None)\b", text_of(report))
