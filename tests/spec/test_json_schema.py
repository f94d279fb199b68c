import json

import jsonschema
import yaml

import riskbench_specs
from riskbench.spec.catalogue import catalogue
from riskbench.spec.json_schema import spec_schema
from tests.specs import SMALL


def test_the_shipped_schema_is_current_and_tells_good_specs_from_bad():
    shipped = (riskbench_specs.FOLDER / "spec.schema.json").read_text("utf-8")
    assert shipped == spec_schema(), "run `riskbench new schema` in specs/riskbench_specs"
    validator = jsonschema.Draft7Validator(json.loads(shipped))
    for path in catalogue().values():
        validator.validate(json.loads(json.dumps(yaml.load(path.read_bytes(), yaml.CSafeLoader))))
    assert validator.is_valid(yaml.safe_load(SMALL))
    assert not validator.is_valid(yaml.safe_load(SMALL.replace("scale: ratio", "scale: odds")))
    assert not validator.is_valid(yaml.safe_load(SMALL.replace("citation", "citaton")))
