import pytest

from riskbench import InputError, load_model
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
    "a band as a scope": ("age >= 40", "40-74", "line 8, .* reads no input"),
    "a term's input in scope": ("age: {unknown: refuse", "age: {unknown: in_scope", "the numbers read age"),
    "a term with no input": ("      age: {of: (age - 50) / 10,", "      bmi: {", "bmi is not under `inputs`"),
    "a caret for a power": ("/ 10,", "^ 2,", r"write a power with \*\*"),
    "a comma in an interval": ("1.4 to 1.6", "1.4, 1.6", "line 18: found '1.5 .1.4', .* put quotes"),
    "a comma in a source": ("by hand,", "Doe, Table 2,", "line 26: found 'Table 2', .* put quotes"),
    "a decimal comma in a list": ("1.5 (1.4 to 1.6)", "[1,05]", "found '05', .* use a decimal point"),
    "a reference on the other scale": ("b: reference", "b: 0 (ref)", "should that be `scale: log`"),
    "survival by days": ("10: 0.8", "3652: 0.8", "give times in years"),
    "too many knots": ("10, effect", f"10, knots: {list(range(21))}, effect", "found 21 knots"),
    "text multiplied by aliases": (
        "kind: net",
        f"kind: net\nnotes: [&a {'x' * 10_000}{', *a' * 300}]",
        "with aliases expanded",
    ),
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


def test_a_models_files_include_a_table_that_an_option_names(tmp_path):
    (tmp_path / "own.csv").write_text("age,rate\n50,1\n")
    path = write_spec(tmp_path, "inputs:", "options: {rates: {default: none}}\ninputs:")
    assert load_model(path, {"rates": tmp_path / "own.csv"}).files() == [path, tmp_path / "own.csv"]


def test_options_are_checked():
    with pytest.raises(InputError, match="there is no option 'country'"):
        load_model("gail", {"country": "uk"})
    with pytest.raises(InputError, match="found 'mars'"):
        load_model("boadicea", {"population": "mars"})
    assert load_model("boadicea", {"population": "USA"}).options["population"] == "usa"
