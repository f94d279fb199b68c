import numpy as np

from tests.data.building import YES_NO, error, listed, load


def test_yes_and_no_in_their_usual_spellings():
    cells = ["Yes", "n", "TRUE", "false", "1", "0.0", None]
    assert listed(load({"x": cells}, {"x": YES_NO}).column("x")) == [1, 0, 1, 0, 1, 0, None]
    assert listed(load({"x": [True, False]}, {"x": YES_NO}).categories("x")) == ["yes", "no"]


def test_risks():
    def risks(cells, unit):
        return listed(load({"r": cells}, risks={"r": unit}).column("r"))

    assert risks([0, 1, None], "fraction") == [0, 1, None]
    assert risks([1.67, 12.5], "percent") == risks(["1.67%", "12,5 %"], "fraction") == [0.0167, 0.125]
    assert risks([-3, 12.5], "score") == [-3, 12.5]
    message = error({"r": [0.5, 12.5]}, risks={"r": "fraction"})
    assert "column r: found '12.5'" in message
    assert "`unit: percent`" in message
    assert "% sign" in error({"r": ["5%", "0.05"]}, risks={"r": "fraction"})
    assert "finite" in error({"r": [np.inf]}, risks={"r": "score"})
