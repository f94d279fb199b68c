import pytest

from riskbench.verify.check import check_spec
from tests.specs import write_spec


@pytest.mark.parametrize(
    ("declared", "rule"),
    [
        ("type: number", "130 <= x <= 320"),
        ("type: number", "-4 < x < -2.5"),
        ("type: number", "3 < x * 0.02586 < 8"),
        ("type: number, range: [0, 1000000]", "199 <= x <= 201"),
        ("type: count", "x >= 150"),
    ],
)
def test_people_are_found_for_any_scope(tmp_path, declared, rule):
    path = write_spec(
        tmp_path, "inputs:\n", f"  narrow: {rule}\ninputs:\n  x: {{{declared}, unknown: refuse}}\n"
    )
    value = -3 if "-" in rule else 200
    path.write_text(path.read_text().replace("{age: 50,", f"{{age: 50, x: {value},"))
    assert check_spec(path, coverage=False).failures == ()
