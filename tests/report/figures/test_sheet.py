import pytest
from matplotlib.figure import Figure

import riskbench


@pytest.mark.parametrize("name", ["risk_distribution", "decision_curve", "incidence", "variations", "flow"])
def test_each_plot_is_a_figure_that_a_notebook_shows(results, name):
    figure = getattr(riskbench, f"plot_{name}")(results)
    assert isinstance(figure, Figure)
    assert not figure.get_label()
    assert figure._repr_svg_().startswith("<svg")
