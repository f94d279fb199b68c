import pytest

from riskbench import InputError, load_model
from riskbench.spec.loading import load_spec
from tests.specs import write_spec


def test_a_child_changes_only_what_it_names_and_inherits_no_examples(tmp_path):
    write_spec(tmp_path)
    child = (
        "name: child\ntitle: t\nextends: small.yaml\nscope: null\nnumbers: {effects: {terms: {age: null}}}"
    )
    (tmp_path / "child.yaml").write_text(child)
    model = load_model(tmp_path / "child.yaml")
    assert list(model.numbers.effects[0].terms) == ["density"]
    assert (model.spec.scope, model.spec.examples) == ({}, ())
    assert {path.name for path in model.spec.files()} == {"small.yaml", "child.yaml"}


def test_a_setting_names_folders_of_specs(tmp_path, monkeypatch):
    write_spec(tmp_path)
    (tmp_path / "study.yaml").write_text("models: {a: small}")
    monkeypatch.setenv("RISKBENCH_SPECS", str(tmp_path))
    assert load_spec("small").title == "A small model"


def test_a_spec_whose_parent_is_gone_does_not_stop_the_list(cli, tmp_path, monkeypatch):
    (tmp_path / "orphan.yaml").write_text("name: orphan\ntitle: t\nextends: gone")
    monkeypatch.setenv("RISKBENCH_SPECS", str(tmp_path))
    listed = cli("models")
    assert "left out" in listed
    assert "BCSC model" in listed


def test_two_models_of_one_name_are_an_error(tmp_path):
    write_spec(tmp_path, "name: small", "name: gail")
    with pytest.raises(InputError, match="two models are named 'gail'"):
        load_spec("gail", [tmp_path])
