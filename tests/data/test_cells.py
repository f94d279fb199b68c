from tests.data.building import AGE, listed, load


def test_statas_further_missing_values_are_unknown():
    assert listed(load({"age": ["50", ".a", ".z"]}, {"age": AGE}).column("age")) == [50, None, None]


def test_levels_of_a_raw_column_merge_across_case_and_sort_by_their_numbers():
    groups = load({"g": ["10+", " pre", "Pre", "2", "<2", "2.0", "NA", "None"]}).categories("g")
    assert groups.levels == ("<2", "2", "10+", "None", "pre")
    assert listed(groups) == ["10+", "pre", "pre", "2", "<2", "2", None, "None"]
