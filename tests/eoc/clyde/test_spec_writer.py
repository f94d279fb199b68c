import numpy as np

from riskbench_eoc.clyde.spec_writer import _shares


def test_a_number_that_few_controls_have_is_averaged_with_its_neighbours():
    births = np.repeat([0.0, 1, 2, 3, 12], [9, 8, 6, 3, 1])
    assert _shares(births, 0) == {"0": 9, "1": 8, "2": 6, "3": 3, "12": 1}
    assert _shares(births, 5) == {"0": 9, "1": 8, "3.3": 10}
