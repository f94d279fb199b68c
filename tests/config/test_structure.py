from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import pytest
from attrs import frozen

from riskbench import InputError
from riskbench.config.structure import structure
from riskbench.config.tree import Place, parse_yaml


@frozen(kw_only=True)
class Record:
    name: str
    size: int = 0
    rate: float | None = None
    flag: bool = False
    colour: Literal["red", "blue"] = "red"
    cuts: tuple[float, ...] | Mapping[float, tuple[float, ...]] = ()
    from_: Path | None = None
    place: Place = Place()

    def __attrs_post_init__(self):
        if self.size < 0:
            raise ValueError("size is negative")


def read(text):
    return structure(parse_yaml(text, Path("folder/a.yaml")), Record)


def test_the_declared_type_decides_what_a_value_means():
    record = read("name: no\nsize: 010\nrate: −1e-5\nflag: No\ncolour: BLUE\ncuts: 0.5\nfrom: x.csv")
    assert (record.name, record.size, record.rate, record.flag) == ("no", 10, -1e-5, False)
    assert (record.colour, record.cuts, record.from_) == ("blue", (0.5,), Path("folder/x.csv"))
    assert read("name: a\ncuts: {5: [0.1]}").cuts == {5.0: (0.1,)}


def test_every_fault_is_reported_at_once_with_file_line_and_key():
    with pytest.raises(InputError) as caught:
        read("sise: 3\nrate: 1,5\ncuts: [1, x]\ncolour: [red]\nsize: 1.5")
    assert [problem.removeprefix("folder/a.yaml, ") for problem in caught.value.args] == [
        "line 1, sise: unknown key; did you mean 'size'? "
        "Use one of: name, size, rate, flag, colour, cuts, from",
        "line 2, rate: found '1,5', expected a number such as 12, 0.25 or 1e-5, without commas",
        "line 3, cuts[2]: found 'x', expected a number such as 12, 0.25 or 1e-5",
        "line 4, colour: found a list, expected one value",
        "line 5, size: found '1.5', expected a whole number",
        "line 1: the key 'name' is missing",
    ]


def test_a_record_checks_itself():
    with pytest.raises(InputError, match="line 1: size is negative"):
        read("name: a\nsize: -1")


def test_two_spellings_of_one_key_are_refused():
    with pytest.raises(InputError, match="given twice"):
        read("name: a\ncuts: {5: [0.1], 5.0: [0.2]}")
