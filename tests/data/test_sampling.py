import pytest

from tests.data.building import error, load

BINARY = {"status": "case", "event": [1], "censored": [0]}


@pytest.mark.parametrize("ids", [[3, 1, 3], ["a", "b", " a"], [3.0, 1.0, 3.0]])
def test_a_repeated_id_is_an_error_unless_the_study_clusters_or_leaves_out_the_row(ids):
    data = {"id": ids, "case": [0, 1, 0], "visit": [1, 1, 2]}
    assert "on rows 1, 3; these ids are repeated" in error(data, id="id", outcome=BINARY)
    assert load(data, id="id", cluster="id", outcome=BINARY).outcome.cluster.tolist() == [0, 1, 0]
    assert load(data, id="id", include={"first": "visit == 1"}, outcome=BINARY).size == 2


def test_ids_and_clusters_are_text_and_may_not_be_empty():
    data = {"id": ["007", "7", "a", "A"], "case": 0}
    assert load(data, id="id", cluster="id", outcome=BINARY).outcome.cluster.tolist() == [0, 1, 2, 3]
    assert "every row needs an id" in error({"id": ["1", None]}, id="id")
    assert "needs a cluster" in error(
        {"family": [1, 0]}, cluster="family", inputs={"family": {"missing": [0]}}
    )
    assert "every row needs a cluster" in error({"family": [1, None]}, cluster="family")


def test_weights_come_as_they_are_or_from_inclusion_probabilities():
    data = {"case": [1, 0, 0], "w": [1, 4, 0]}
    cohort = load(data, outcome=BINARY, weight="w")
    assert (cohort.outcome.weight.tolist(), cohort.flow.excluded) == ([1, 4], {"the weight is 0": 1})
    inputs = {"p": {"expression": "1 if case else 0.25"}}
    assert load(data, outcome=BINARY, inputs=inputs, inclusion_probability="p").outcome.weight.tolist() == [
        1,
        4,
        4,
    ]


@pytest.mark.parametrize(
    ("key", "value"),
    [("weight", -1), ("weight", None), ("inclusion_probability", 0), ("inclusion_probability", 4)],
)
def test_an_impossible_weight_is_a_fault(key, value):
    assert "on row 2; expected a" in error({"w": [1, value]}, **{key: "w"})


@pytest.mark.parametrize("header", ["id", "ID", "Id"])
def test_repeats_in_a_column_named_id_stop_a_study_that_does_not_name_it(header):
    data = {header: ["a", "b", "a", None, None]}
    message = error(data)
    assert "found 'a' on rows 1, 3; these ids are repeated" in message
    assert "`cluster: id`" in message
    assert "`independent_rows: true`" in message
    assert load({header: ["a", "b", "a"]}, cluster="id").notes == {}
    assert load(data, independent_rows=True).notes == {
        "rows that share their id, taken as different people": 2
    }
    assert load(data, keep_excluded=True).size == 5


def test_entries_are_numbered_by_a_declaration_and_never_by_a_header():
    data = {"case": [0, 1], "entry_number": ["A-17", "A-18"], "visit": [1, 2]}
    assert load(data, outcome=BINARY).outcome.reentry is None
    declared = load(data, outcome=BINARY, inputs={"entry_number": "visit"})
    assert declared.outcome.reentry.tolist() == [False, True]


@pytest.mark.parametrize("absent", ["NULL", "#N/A"])
def test_people_without_a_family_do_not_become_one_cluster(absent):
    assert "every row needs a cluster" in error({"family": ["1", absent, absent]}, cluster="family")


def test_an_id_comes_back_as_it_was_written():
    assert load({"id": ["NA", " 007"]}).ids().tolist() == ["NA", "007"]
