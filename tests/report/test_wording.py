import riskbench
from riskbench.metric import Metric
from riskbench.stats.statistic import Statistic
from tests.report.cohorts import TEN, ten
from tests.report.reading import QUICK, text_of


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
