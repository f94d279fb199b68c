from tests.parsing.reading import read


def test_a_quoted_cell_is_kept_as_written(saved):
    table = read(saved('id,label,size\n1,"scar, ""radial""",5"\n2,"no ADH, ",6\n3, "padded, too",7\n'))
    assert table.frame["label"].tolist() == ['scar, "radial"', "no ADH, ", "padded, too"]


def test_spaces_before_a_quote_are_skipped_in_any_cell(saved):
    path = saved('site,age\n "Oslo",50\nBergen,  "60"\n')
    assert read(path).frame.to_numpy().tolist() == [["Oslo", "50"], ["Bergen", "60"]]
