def test_a_variation_that_differs_by_a_few_people_is_hidden(pair):
    rows = (
        pair[1].tables["variations"].query("subgroup == '' and metric == 'observed'").set_index("variation")
    )
    assert list(rows["estimate"].isna()) == list(rows["events"].isna()) == [False, True, False]
