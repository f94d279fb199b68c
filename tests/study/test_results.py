import gc
import pickle
import weakref

import pandas as pd

import riskbench
from benchmarks.designs import Design, dropout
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
