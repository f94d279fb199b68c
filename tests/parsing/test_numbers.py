import pytest

from tests.data.building import NUMBER, error, listed, load


def numbers(cells, **others):
    read = others.pop("read", {})
    return listed(load({"x": cells, **others}, {"x": NUMBER}, read=read).column("x"))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.5", "-2", "+3e2", ".5"], [1.5, -2, 300, 0.5]),
        (["1,5", "1,234", "−2"], [1.5, 1.234, -2]),
        (["0,123", "1,234"], [0.123, 1.234]),
        (["1.234", "5"], [1.234, 5]),
        (["1,234.5", "1,234,567", "1 234", "1'234", "1,234"], [1234.5, 1234567, 1234, 1234, 1234]),
        (["1.234,5", "1\xa0234,5"], [1234.5, 1234.5]),
        ([" 7 ", "NA", ".", "n/a", "", None, "NaN"], [7, *[None] * 6]),
    ],
)
def test_forms_that_settle_themselves(cells, expected):
    assert numbers(cells) == expected


@pytest.mark.parametrize("cells", [["1,234", "5"], ["1,234", "2.5"], ["1.234", "2,5"], ["1.234", "365"]])
def test_an_ambiguous_mark_is_an_error_that_names_the_setting(cells):
    message = error({"x": cells}, {"x": NUMBER})
    assert f"found {cells[0]!r} on row 1; this is ambiguous" in message
    assert "read: {decimal: point}" in message


def test_the_setting_or_another_column_settles_the_mark():
    assert numbers(["1,234"], read={"decimal": "point"}) == [1234]
    assert numbers(["1,234", "1.234"], read={"decimal": "comma"}) == [1.234, 1234]
    assert numbers(["1,234"], risk=["0,5"]) == [1.234]
    assert "ambiguous" in error({"x": ["1.234"], "risk": ["0,5"]}, {"x": NUMBER})
    assert "expected a number" in error({"x": ["1.5"]}, {"x": NUMBER}, read={"decimal": "comma"})


@pytest.mark.parametrize("cell", ["inf", "1e999", "12 kg", "<5", "1,23,4", "none", "5%"])
def test_anything_else_is_a_fault(cell):
    assert f"found {cell!r} on row 2" in error({"x": ["1", cell]}, {"x": NUMBER})
