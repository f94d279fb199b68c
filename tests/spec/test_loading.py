import json

import jsonschema
import pytest
import yaml

import riskbench_specs
from riskbench import InputError, load_model, load_spec
from riskbench.spec.catalogue import catalogue
from riskbench.spec.json_schema import spec_schema
from tests.specs import SMALL, write_spec

# One broken spec for each mistake: what is changed, and the message.
MISTAKES = {
    "a misspelt key": ("citation:", "citaton:", r"line 4, citaton: unknown key; did you mean 'citation'"),
    "a missing key": ("kind: net\n", "", "the key 'kind' is missing"),
    "a repeated key": ("kind: net", "kind: net\nkind: net", "line 7: 'kind' is also on line 6"),
    "a later format": ("name:", "format: 2\nname:", "line 1, format: found '2'"),
    "an unknown engine": ("engine: cox", "engine: cocs", "line 3, engine: there is no engine named 'cocs'"),
    "a kind that the engine lacks": ("kind: net", "kind: score", "line 6, kind: found score"),
    "no meaning for unknown": (
        "age: {unknown: refuse}",
        "age: {}",
        r"inputs\.age: the key 'unknown' is missing",
    ),
    "an input with no type": ("  age: {", "  x: {unknown: refuse}\n  age: {", "the key 'type' is missing"),
    "a backward range": (
        "age: {",
        "age: {range: [9, 1], ",
        "line 10, inputs.age: the range .* runs backwards",
    ),
    "an average with no population": (
        "density: {unknown: refuse",
        "density: {unknown: average",
        "its distribution",
    ),
    "scope on no input": ("age >= 40", "agee >= 40", "line 8, .* agee is not known"),
    "code in a rule": ("age >= 40", "__import__('os').getpid()", "line 8, .* only names, numbers"),
    "no source": ("    source: invented\n", "", "the key 'source' is missing"),
    "a decimal comma": ("1.5 (1.4 to 1.6)", "'1,5'", "line 18, .* found '1,5', expected a number"),
    "a level left out": (", d: 3", "", "line 20, .* every level must be covered; add d"),
    "a level that is none": ("d: 3", "d: 3, e: 4", "line 20, .* there is no level 'e'"),
    "a log typed as a ratio": ("a: 0.5", "a: −0.69", "line 20, .* write `scale: log`"),
    "survival in percent": ("5: 0.9,", "5: 90,", "line 24, .* a fraction"),
    "a table elsewhere": ("expect: 0.190", "table: ../data.csv", "expected a .csv file in the spec's folder"),
    "a table that is no table": ("expect: 0.190", "table: small.yaml", "expected a .csv file"),
    "a table that is absent": ("expect: 0.190", "table: absent.csv", "there is no file"),
    "an unknown parent": ("engine: cox", "extends: gale", "line 3, extends: there is no model named 'gale'"),
    "its own parent": ("engine: cox", "extends: small.yaml", "in a circle"),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_each_mistake_has_its_message(mistake, tmp_path):
    old, new, message = MISTAKES[mistake]
    with pytest.raises(InputError, match=message) as caught:
        load_model(write_spec(tmp_path, old, new))
    assert "small.yaml" in str(caught.value)


def test_faults_of_the_header_and_of_the_numbers_come_together(tmp_path):
    (tmp_path / "a.yaml").write_text(SMALL.replace("kind: net", "kind: nett").replace("c: 2", "c: two"))
    with pytest.raises(InputError, match=r"(?s)2 problems.*line 6.*line 20"):
        load_model(tmp_path / "a.yaml")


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


def test_two_models_of_one_name_are_an_error(tmp_path):
    write_spec(tmp_path, "name: small", "name: gail")
    with pytest.raises(InputError, match="two models are named 'gail'"):
        load_spec("gail", [tmp_path])


def test_options_are_checked():
    with pytest.raises(InputError, match="there is no option 'country'"):
        load_model("gail", {"country": "uk"})
    with pytest.raises(InputError, match="found 'mars'"):
        load_model("boadicea", {"population": "mars"})
    assert load_model("boadicea", {"population": "USA"}).options["population"] == "usa"


def test_the_shipped_schema_is_current_and_tells_good_specs_from_bad():
    shipped = (riskbench_specs.FOLDER / "spec.schema.json").read_text("utf-8")
    assert shipped == spec_schema(), "run `riskbench new schema` in specs/riskbench_specs"
    validator = jsonschema.Draft7Validator(json.loads(shipped))
    for path in catalogue().values():
        validator.validate(json.loads(json.dumps(yaml.load(path.read_bytes(), yaml.CSafeLoader))))
    assert validator.is_valid(yaml.safe_load(SMALL))
    assert not validator.is_valid(yaml.safe_load(SMALL.replace("scale: ratio", "scale: odds")))
    assert not validator.is_valid(yaml.safe_load(SMALL.replace("citation", "citaton")))
