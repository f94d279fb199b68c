from pathlib import Path


def test_a_new_spec_passes_as_it_stands_and_an_edited_one_is_kept(cli):
    cli("new", "spec", "mine")
    assert "mine: passed" in cli("check", "mine.yaml")
    Path("mine.yaml").write_text("edited")
    assert "has been edited" in cli("new", "spec", "mine", exit_code=1)
    assert Path("mine.yaml").read_text() == "edited"


def test_a_name_cannot_be_a_path(cli):
    assert "installed already" in cli("new", "plugin", "gail", exit_code=1)
    assert "use letters, digits and hyphens" in cli("new", "plugin", "../elsewhere", exit_code=2)
