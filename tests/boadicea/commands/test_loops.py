from pathlib import Path

import pytest

from tests.boadicea.files import SISTER, lines, text


@pytest.mark.parametrize(("marriages", "refused"), [(1, False), (3, True)])
def test_check_warns_of_the_loops_that_predict_refuses(cli, marriages, refused):
    people = {"bob": {"sex": "M"}, "sue": {"sex": "F"}, "tom": SISTER | {"sex": "M"}, "mum": {"breast": 50}}
    for n in range(marriages):
        people[f"m{n}"] = {"sex": "M", "father": "tom", "mother": "sue"}
        people[f"f{n}"] = {"sex": "F", "father": "bob", "mother": "ann"}
        people[f"c{n}"] = {
            "sex": "F",
            "father": f"m{n}",
            "mother": f"f{n}",
            "born": 2000,
            "age": 25,
            "breast": 24,
        }
    Path("a.txt").write_text(text(lines(**people)))
    assert ("[loops-too-costly]" in cli("pedigree", "check", "a.txt")) == refused
    if refused:
        assert "loops" in cli("predict", "boadicea", "a.txt", "--horizon", 5, exit_code=1)
