import gc
import hashlib
import pickle
import weakref

import pandas as pd
import pytest
import yaml

import riskbench
from benchmarks.designs import Design, dropout
from riskbench.spec.loading import load_spec
from riskbench.study import assembly
from riskbench.study import evaluate as evaluating
from tests.report.cohorts import TEN, ten


def test_nothing_is_computed_until_it_is_asked_for(monkeypatch):
    calls, curves = [], assembly.curve_tables
    monkeypatch.setattr(assembly, "curve_tables", lambda *given: calls.append(given) or curves(*given))
    results = riskbench.evaluate(ten(suppress_below=None), TEN)
    assert len(results.table)
    assert len(results.notes)
    assert "roc" in results.tables
    assert "roc" in repr(results.tables)
    assert not calls
    assert results.tables["roc"] is results.tables["roc"]
    assert len(results.tables["risk_distribution"])
    assert len(calls) == 1


def test_variations_stand_beside_the_main_analysis():
    results = riskbench.evaluate(
        ten(models={"m": {"column": {2: "risk", 5: "risk"}}}, variations={"short": {"horizons": [2]}}), TEN
    )
    observed = results.tables["variations"].query("metric == 'observed' and subgroup == ''")
    assert list(zip(observed["variation"], observed["events"], strict=True)) == [("", 2), ("short", 1)]
    assert results.variation("short").horizons == [2]
    with pytest.raises(riskbench.InputError, match="did you mean 'short'"):
        results.variation("shrot")


def test_provenance_has_hashes_and_no_paths(tmp_path):
    TEN.to_csv(tmp_path / "ten.csv", index=False)
    unknown = ["race", "density", "biopsies", "biopsy_result", "relatives_breast"]
    study = ten(
        data="ten.csv", models={"bcsc": "bcsc-bbd"}, unknown=unknown[1:], inputs={"race": {"value": "white"}}
    )
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
    table = riskbench.evaluate(tmp_path / "study.yaml").tables["provenance"]
    values = dict(zip(table["name"], table["value"], strict=True))
    for path in (tmp_path / "ten.csv", tmp_path / "study.yaml", *load_spec("bcsc-bbd").files()):
        assert values[path.name] == hashlib.sha256(path.read_bytes()).hexdigest()
    assert "/" not in table.to_csv()


def test_a_notebook_shows_a_table_in_which_text_stays_text():
    results = riskbench.evaluate(ten(models={"<b>": {"column": "risk"}}), TEN)
    html = results._repr_html_()
    assert "<table" in html
    assert "&lt;b&gt;" in html
    assert "E/O" in html
    assert repr(results) == "<Results of <b>; 5 years: see .table and .tables>"


def test_results_survive_pickling():
    results = riskbench.evaluate(ten(), TEN)
    flow = results.tables["flow"]
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(results)).tables["flow"], flow)


def test_provenance_says_what_was_inferred_about_the_file(tmp_path):
    (tmp_path / "d.csv").write_text("Exported today\n\nrisk;y\n0,1;0\n0,7;1\n0,4;0\n")
    outcome = {"status": "y", "event": [1], "censored": [0]}
    results = riskbench.evaluate(
        {"outcome": outcome, "models": {"m": {"column": "risk"}}}, tmp_path / "d.csv"
    )
    found = results.tables["provenance"].query("item == 'inferred from d.csv'").set_index("name")["value"]
    assert (found["header_line"], found["decimal"]) == ("3", "comma")


def test_a_pickled_copy_holds_every_table_and_no_rows():
    design = Design(dropout(0.1))
    sizes = {}
    for people in (5_000, 100_000):
        results = riskbench.evaluate(design.study(variations={"again": {"seed": 2}}), design.draw(people, 1))
        sizes[people] = len(saved := pickle.dumps(results))
    assert sizes[100_000] < 1.5 * sizes[5_000]
    copy = pickle.loads(saved)
    assert copy.notes == results.notes
    for name, table in results.tables.items():
        pd.testing.assert_frame_equal(copy.tables[name], table)


def test_rows_are_let_go_once_everything_has_been_asked_for(monkeypatch):
    held, select = [], evaluating.select

    def watched(*given):
        comparisons = select(*given)
        held.append(weakref.ref(comparisons[0].cohort))
        return comparisons

    monkeypatch.setattr(evaluating, "select", watched)
    results = riskbench.evaluate(ten(), TEN)
    gc.collect()
    assert held[0]() is not None
    assert len(dict(results.tables)) > 15
    assert results.headlines + results.notes == ()
    gc.collect()
    assert held[0]() is None
