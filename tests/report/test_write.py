import re
from concurrent.futures import ThreadPoolExecutor, wait

import matplotlib
import pandas as pd
import pytest

import riskbench
from tests.report.cohorts import BINARY, TEN, ten
from tests.report.reading import QUICK, files, text_of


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
