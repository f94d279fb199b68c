import numpy as np
import pytest

from tests.data.building import (
    BIRADS,
    COUNT,
    DENSITY,
    MHT,
    NUMBER,
    TIMES,
    YES_NO,
    error,
    listed,
    load,
)


def test_a_meaning_for_empty_cells_leaves_missing_codes_unknown():
    source = {"codes": {"E": "estrogen", "": "none"}, "missing": [9]}
    cohort = load({"mht": ["E", None, "9"]}, {"mht": MHT}, inputs={"mht": source})
    assert listed(cohort.column("mht")) == ["estrogen", "none", None]


def test_words_among_numbers():
    source = {"codes": {"never": 0, "": 1, "refused": None}, "missing": [-9]}
    cohort = load({"x": ["Never", "2,5", None, "refused", "-9"]}, {"x": NUMBER}, inputs={"x": source})
    assert listed(cohort.column("x")) == [0, 2.5, 1, None, None]
    assert "2,5" not in cohort.codes().to_csv()
    assert "ambiguous" in error({"x": ["never", "365", "1.234"]}, {"x": NUMBER}, inputs={"x": source})
    assert "expected a number or " in error({"x": ["often", "1"]}, {"x": NUMBER}, inputs={"x": source})


def test_levels_need_no_code_unless_one_is_recoded():
    data, needs = {"density": ["fatty", "B", "c"]}, {"density": DENSITY}
    cohort = load(data, needs, inputs={"density": {"codes": {"fatty": "a"}}})
    assert listed(cohort.column("density")) == ["a", "b", "c"]
    assert "found 'c'" in error(data, needs, inputs={"density": {"codes": {"fatty": "a", "b": "d"}}})


def test_accents_match_however_they_are_stored():
    cohort = load({"x": ["Zu\u0308rich"]}, {"x": NUMBER}, inputs={"x": {"codes": {"Zürich": 1}}})
    assert listed(cohort.column("x")) == [1]


@pytest.mark.parametrize(
    "keys",
    [
        {"needs": {"status": DENSITY}},
        {"outcome": TIMES},
        {"columns": ["status"], "inputs": {"status": {"codes": {1: "a"}}}},
    ],
)
def test_measurements_in_place_of_codes_are_refused_at_once(keys):
    assert "10,001 different values" in error({"status": np.arange(10_001), "time": 1}, **keys)


@pytest.mark.parametrize(
    "keys", [{"inputs": {"Density": "b"}}, {"inputs": {"densty": "b"}}, {"unknown": ["densty"]}]
)
def test_a_misspelt_entry_does_not_leave_the_files_own_column_in_use(keys):
    assert "did you mean 'density'?" in error({"density": ["a"], "b": ["c"]}, {"density": DENSITY}, **keys)


@pytest.mark.parametrize("cells", [["Inf", "2.5"], ["inf", "2,5"], ["Infinity", "2.5"], [float("inf"), 2.5]])
def test_infinity_can_be_declared_missing(cells):
    for keys in ({"inputs": {"x": {"missing": ["Inf"]}}}, {"read": {"missing": [float("inf")]}}):
        assert listed(load({"x": cells}, {"x": NUMBER}, **keys).column("x")) == [None, 2.5]
    assert "under `missing`" in error({"x": cells}, {"x": NUMBER})


def test_an_undeclared_code_is_never_guessed():
    assert "found '7' on row 2" in error({"birads": [1, 7]}, {"density": DENSITY}, inputs={"density": BIRADS})
    assert "found '9'" in error({"n": [0, 9]}, {"n": COUNT}, inputs={"n": {"codes": {0: 0, 1: 1}}})
    assert "found '1'" in error({"density": [1]}, {"density": DENSITY})
    assert "found '2'" in error({"x": [1, 2]}, {"x": YES_NO})
    assert "found 'yes'" in error({"n": ["yes"]}, {"n": COUNT})
    assert "found '1.5'" in error({"n": [1.5]}, {"n": COUNT})


def test_codes_may_name_words_among_numbers_empty_cells_and_what_would_be_missing():
    def mapped(cells, declared, codes):
        return listed(load({"x": cells}, {"x": declared}, inputs={"x": {"codes": codes}}).column("x"))

    assert mapped(["never", "12", None], NUMBER, {"never": 0}) == [0, 12, None]
    assert mapped(["E", None, "."], MHT, {"e": "estrogen", "": "none"}) == ["estrogen", "none", "none"]
    assert mapped(["NA", "n", "N"], MHT, {"NA": "none", "n": "other", "N": None}) == ["none", "other", None]
    assert mapped([1, 2], YES_NO, {1: "yes", 2: "no"}) == [1, 0]
