import numpy as np
import pytest
from matplotlib.figure import Figure

import riskbench
from tests.report.cohorts import cohort, study


@pytest.fixture(scope="module")
def results():
    settings = study(subgroups=["site"], variations={"older": {"include": {"50 or more": "age >= 50"}}})
    return riskbench.evaluate(settings, cohort(sites=("north", "south"), shares=None))


def points(axes):
    return np.vstack([line.get_xydata() for line in axes.lines if line.get_linestyle() == "None"])


def test_calibration_puts_observed_risk_above_predicted(results):
    groups = results.tables["calibration"].query("model == 'new' and subgroup == ''")
    drawn = points(riskbench.plot_calibration(results).axes[1])
    np.testing.assert_array_equal(drawn, groups[["expected", "observed"]])


def test_the_forest_sets_each_ratio_beside_its_label(results):
    figure = riskbench.plot_subgroups(results)
    axes, ratios = figure.axes[0], results.table.query("metric == 'eo_ratio' and model == 'old'")
    drawn = points(axes)[:3]
    np.testing.assert_allclose(np.exp(drawn[:, 0]), ratios["estimate"])
    heights = {text.get_text(): figure.transFigure.transform(text.get_position())[1] for text in figure.texts}
    labels = [heights[label] for label in ("Everyone", "north", "south")]
    np.testing.assert_allclose(axes.transData.transform(drawn)[:, 1], labels, atol=0.05 * figure.dpi)
    for tick in axes.get_xticklabels():
        assert float(tick.get_text()) == pytest.approx(np.exp(tick.get_position()[0]))


def test_the_roc_curve_marks_each_threshold(results):
    curve = riskbench.plot_roc(results).axes[0].lines[-1]
    table = results.table.query("model == 'new' and reference == '' and subgroup == ''")
    marked = curve.get_xydata()[curve.get_markevery()][::-1]
    np.testing.assert_allclose(marked[:, 1], table.query("metric == 'sensitivity'")["estimate"])
    np.testing.assert_allclose(1 - marked[:, 0], table.query("metric == 'specificity'")["estimate"])


@pytest.mark.parametrize("name", ["risk_distribution", "decision_curve", "incidence", "variations", "flow"])
def test_each_plot_is_a_figure_that_a_notebook_shows(results, name):
    figure = getattr(riskbench, f"plot_{name}")(results)
    assert isinstance(figure, Figure)
    assert not figure.get_label()
    assert figure._repr_svg_().startswith("<svg")


@pytest.mark.parametrize(
    ("plot", "options", "message"),
    [
        (riskbench.plot_roc, {"horizon": 7}, "no horizon 7.*5"),
        (riskbench.plot_roc, {"by": "sight"}, "no subgroup 'sight'.*site"),
        (riskbench.plot_subgroups, {"metric": "oe_ratio"}, "did you mean 'eo_ratio'"),
    ],
)
def test_a_wrong_choice_names_the_right_ones(results, plot, options, message):
    with pytest.raises(riskbench.InputError, match=message):
        plot(results, **options)
