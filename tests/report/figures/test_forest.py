import numpy as np
import pytest

import riskbench
from tests.report.figures.drawn import points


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
