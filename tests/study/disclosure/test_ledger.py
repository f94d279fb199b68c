import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from riskbench.study.disclosure.ledger import Ledger, covered


def hidden(table, limit=5, spared=None):
    ledger = Ledger(limit)
    ledger.add_table("all", table)
    ledger.add_table("all", spared or {}, spared=True)
    return {cell - {"all"} for cell in ledger.hidden()}


def test_a_lone_small_cell_takes_the_next_smallest_with_it():
    assert hidden({("a",): 3, ("b",): 40, ("c",): 20, ("d",): 0}) == {frozenset("a"), frozenset("c")}


def test_small_cells_whose_sum_is_small_need_more_cover():
    assert len(hidden({("a",): 1, ("b",): 1, ("c",): 20, ("d",): 40})) == 3
    assert len(hidden({("a",): 3, ("b",): 3, ("c",): 20, ("d",): 40})) == 2


def test_a_two_way_table_loses_a_rectangle():
    table = {("a", "x"): 2, ("a", "y"): 30, ("b", "x"): 10, ("b", "y"): 90, ("c", "x"): 50, ("c", "y"): 20}
    assert len(hidden(table)) == 4


def test_a_spared_cell_is_passed_over():
    table = {("a",): 3, ("b",): 40, ("c",): 20}
    assert hidden(table, spared={("c",): 20}) == {frozenset("a"), frozenset("b")}


@given(arrays(np.int64, array_shapes(min_dims=2, max_dims=2, max_side=5), elements=st.integers(0, 15)))
def test_no_row_or_column_gives_a_cell_away(counts):
    cells = hidden({(f"r{row}", f"c{column}"): count for (row, column), count in np.ndenumerate(counts)})
    rows, columns = (
        [f"{letter}{index}" for index in range(size)] for letter, size in zip("rc", counts.shape, strict=True)
    )
    mask = np.array([[frozenset((row, column)) in cells for column in columns] for row in rows])
    assert mask[(counts > 0) & (counts < 5)].all()
    for names, lines, masks in ((rows, counts, mask), (columns, counts.T, mask.T)):
        for name, line, gone in zip(names, lines, masks, strict=True):
            if frozenset([name]) not in cells:
                assert gone.sum() != 1
                assert not 0 < line[gone].sum() < 5


def test_parts_that_are_few_even_together_take_the_smallest_other():
    assert covered({"a": 1, "b": 2, "c": 30, "d": 20, "e": 0}, 5) == {"a", "b", "d"}
    assert covered({"a": 1, "b": 2, "c": 30, "d": 20}, 5, spared="d") == {"a", "b", "c"}
    assert covered({"a": 3, "b": 2, "c": 30}, 5) == {"a", "b"}
