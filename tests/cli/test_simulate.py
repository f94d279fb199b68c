from pathlib import Path


def test_simulating_never_replaces_a_cohort(cli):
    Path("cohort.csv").write_text("mine")
    assert "no record of writing it" in cli("simulate", "bcsc", "--size", 10, "--out", ".", exit_code=1)
    assert [path.name for path in Path().iterdir()] == ["cohort.csv"]
