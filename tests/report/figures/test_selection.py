import pytest

import riskbench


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
