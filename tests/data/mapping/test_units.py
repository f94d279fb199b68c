import pandas as pd
import pytest
from attrs import evolve

from riskbench import InputError
from riskbench.data.load import load_cohort
from riskbench.data.mapping.units import unit_key
from tests.data.building import NUMBER, settings

UNITS = [
    ["kg/m2", "kg/m²", "Kg / m^2", "kg m-2", "kg·m⁻²", "kg/m**2", "kilograms per metre2"],
    ["years", "Year", "yrs", "y"],
    ["months", "month"],
    ["mg/dL", "mg/dl", "milligrams per decilitre", "mg dL-1"],
    ["mmol/L", "millimoles/liter"],
    ["µmol/L", "μmol/l", "umol/L"],
    ["mmHg", "mm Hg"],
    ["mL/min/1.73 m2", "ml/min per 1.73m²"],
    ["g/day", "g/d", "grams per day"],
    ["per minute", "bpm", "beats/min"],
    ["%", "percent"],
    ["m", "metres"],
    ["ms"],
    ["cm", "centimeters"],
    ["mg/g"],
    ["mg/mmol"],
]


def test_spellings_of_one_unit_agree_and_those_of_two_do_not():
    keys = [set(map(unit_key, spellings)) for spellings in UNITS]
    assert [key for key in keys if len(key) > 1] == []
    assert len(set.union(*keys)) == len(UNITS)


def read(first, second, name="tc", **keys):
    needs = {"us": {"tc": evolve(NUMBER, unit=first)}, "eu": {name: evolve(NUMBER, unit=second)}}
    return load_cohort(settings(**keys), needs, data=pd.DataFrame({"tc": [200]})).datasets["eu"].columns[name]


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"inputs": {"tc": {"expression": "tc * 2"}}},
        {"name": "chol", "inputs": {"chol": "TC"}},
        {"name": "chol", "inputs": {"tc": {"missing": [0]}, "between": "tc", "chol": "between"}},
    ],
)
def test_one_column_cannot_be_read_in_two_units(keys):
    with pytest.raises(InputError, match=r"us reads tc in mg/dL and eu reads \w+ in mmol/L, from one column"):
        read("mg/dL", "mmol/L", **keys)


def test_what_is_no_conflict():
    assert read("mg/dL", "mg/dl") == read("mg/dL", "") == [200]
    assert read("mg/dL", "mmol/L", "chol", inputs={"chol": {"expression": "tc / 40"}}) == [5]
    assert read("mg/dL", "mmol/L", "chol", inputs={"chol": {"column": "tc", "codes": {200: 5}}}) == [5]
    assert pd.isna(read("mg/dL", "mmol/L", unknown=["tc"])).all()
