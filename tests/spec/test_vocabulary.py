from types import SimpleNamespace

import pytest

from riskbench import InputError, hookimpl, predict, registry
from riskbench.config.tree import read_yaml
from riskbench.spec import vocabulary
from riskbench.spec.loading import load_spec
from tests.specs import SMALL

STAGE = "stage: {type: category, levels: [a, b, c, d], description: stage of kidney disease}\n"


@pytest.fixture
def add_vocabulary(tmp_path):
    """Registers a plugin whose hook returns one file."""
    manager, added = registry.plugin_manager(), []

    def add(name, text):
        (path := tmp_path / f"{name}.yaml").write_text(text)
        added.append(manager.register(SimpleNamespace(riskbench_vocabulary=hookimpl(lambda: [path])), name))
        vocabulary._declarations.cache_clear()

    yield add
    for name in added:
        manager.unregister(name=name)
    vocabulary._declarations.cache_clear()


@pytest.fixture
def spec(tmp_path):
    (path := tmp_path / "spec.yaml").write_text(SMALL.replace("density", "stage"))
    return path


def test_the_core_declares_only_age_sex_and_bmi():
    assert list(read_yaml(vocabulary.CORE_VOCABULARY).plain()) == ["age", "sex", "bmi"]


def test_a_spec_takes_a_declaration_from_a_plugin(add_vocabulary, spec, tmp_path):
    with pytest.raises(InputError, match=r"inputs\.stage: the key 'type' is missing"):
        load_spec(spec)
    add_vocabulary("kidney", STAGE)
    stage = load_spec(spec).inputs["stage"]
    assert (stage.levels, stage.unknown) == (("a", "b", "c", "d"), "refuse")
    (people := tmp_path / "people.csv").write_text("age,stage\n50,c\n")
    assert predict(spec, people)["risk_5"].item() == pytest.approx(1 - 0.9**2)
    assert load_spec(spec).files() == [spec]


def test_two_plugins_may_repeat_a_declaration(add_vocabulary, spec):
    add_vocabulary("kidney", STAGE)
    add_vocabulary("renal", STAGE)
    assert load_spec(spec).inputs["stage"].description == "stage of kidney disease"


def test_two_plugins_that_differ_are_named_and_stop_only_a_spec_that_relies_on_them(add_vocabulary, spec):
    add_vocabulary("kidney", STAGE)
    add_vocabulary("liver", "stage: {type: count}")
    with pytest.raises(InputError, match=r"two ways, at .*kidney\.yaml, line 1 and at .*liver\.yaml, line 1"):
        load_spec(spec)
    own = "stage: {type: category, levels: [a, b, c, d], unknown"
    spec.write_text(spec.read_text().replace("stage: {unknown", own))
    assert load_spec(spec).inputs["stage"].description == ""


@pytest.mark.parametrize("text", ["stage: {type: count", "[stage]", "", "stage: count", "stage:"])
def test_a_broken_file_is_named_and_left_out(add_vocabulary, spec, caplog, text):
    add_vocabulary("broken", text)
    add_vocabulary("kidney", STAGE)
    assert load_spec(spec).inputs["stage"].type == "category"
    assert "A vocabulary was left out" in caplog.text
    assert "broken.yaml" in caplog.text
