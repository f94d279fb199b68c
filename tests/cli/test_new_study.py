from pathlib import Path

from riskbench.config.tree import read_yaml

COHORT = """ID,age,Race,density,biopsies,fu_time,status,"odd: name
models: x"
a1,50,White,1,0,2.5,1,x
a2,61,black,3,1,6,0,y
"""


def test_the_draft_lists_codes_and_what_is_left_to_map_and_guesses_nothing(cli):
    Path("cohort.csv").write_text(COHORT)
    cli("new", "study", "cohort.csv", "--model", "bcsc-bbd", "--out", "work/study.yaml")
    draft = Path("work/study.yaml").read_text()
    assert "fit as they are: age, race, biopsies." in draft
    assert "# density: {codes: {1: TODO, 3: TODO}, missing: []}  # one of a, b, c, d" in draft
    assert "# relatives_breast: {column: TODO}" in draft
    assert "# status holds 0 (1), 1 (1)." in draft
    assert "a1" not in draft
    assert read_yaml(Path("work/study.yaml")).plain() == {
        "data": "../cohort.csv",
        "id": "id",
        "horizons": ["5"],
        "models": {"bcsc-bbd": {"model": "bcsc-bbd"}},
        "inputs": None,
    }


def test_it_never_overwrites(cli):
    Path("cohort.csv").write_text(COHORT)
    cli("new", "study", "cohort.csv", "--out", "cohort.csv", exit_code=1)
    assert Path("cohort.csv").read_text() == COHORT


def test_the_draft_keeps_how_its_file_is_read_and_hints_only_at_likely_columns(cli):
    Path("cohort.csv").write_text("entry Age_at_entry birads\n1 50 2\n")
    cli("new", "study", "cohort.csv", "--model", "gail", "--read", "separator=space")
    assert read_yaml(Path("study.yaml")).plain()["read"] == {"separator": "space"}
    assert "perhaps Age_at_entry" in (draft := Path("study.yaml").read_text())
    assert draft.count("perhaps") == 1
