import random
from contextlib import suppress

import numpy as np
import pytest
from numpy import nan

from riskbench import Categories, Expression, InputError

COLUMNS = {
    "age": np.array([40, 60, nan]),
    "smokes": np.array([1, nan, 0]),
    "race": Categories.of(["white", None, "black"]),
    "age at entry": np.array([1.0, 2, 3]),
    "entry": np.array(["2009-12-31", "2010-01-01", "NaT"], dtype="datetime64[D]"),
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("age >= 50", [0, 1, nan]),
        ("35 <= age < 50", [1, 0, nan]),
        ("not age >= 50", [1, 0, nan]),
        ("age ≥ 50 and smokes", [0, nan, 0]),
        ("age >= 50 or smokes == yes", [1, 1, nan]),
        ("race == 'White'", [1, nan, 0]),
        ("race not in ['white', 'asian']", [0, nan, 1]),
        ("age in [40, 41]", [1, 0, nan]),
        ("age ** 0", [1, 1, nan]),
        ("−sqrt(age − 24) × 2", [-8, -12, nan]),
        ("min(age, 50) // 7", [5, 7, nan]),
        ("age if smokes else 0", [40, nan, 0]),
        ("fill(age, smokes, 9)", [40, 60, 0]),
        ("known(race) + unknown(age)", [1, 0, 2]),
        ("`age at entry` * 2", [2, 4, 6]),
        ("entry < '2010-01-01'", [1, 0, nan]),
        ("year(entry)", [2009, 2010, nan]),
        ("entry - '2009-12-01'", [30, 31, nan]),
        ("2", [2, 2, 2]),
    ],
)
def test_values_and_unknowns(text, expected):
    np.testing.assert_array_equal(Expression(text).numbers(COLUMNS, 3), expected)


def test_an_expression_can_give_a_category():
    assert list(Expression("'old' if age >= 50 else race").evaluate(COLUMNS, 3).labels()) == [
        "white",
        "old",
        "",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "age.real",
        "age[0]",
        "open('x')",
        "lambda: 1",
        "[x for x in age]",
        "f'{age}'",
        "(a := 1)",
        "age is None",
        "1j",
    ],
)
def test_python_beyond_the_list_is_refused(text):
    with pytest.raises(InputError):
        Expression(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("agee > 1", "did you mean 'age'"),
        ("race == white", "a level needs quotes"),
        ("race == 'whte'", "no level 'whte'"),
        ("race + 1", "where a number is needed"),
        ("age = 3", "cannot be read"),
        ("age # > 3", "# is not allowed"),
        ("1+" * 1500 + "1", "at most 2000 characters"),
        ("-" * 500 + "1", "nested at most"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes_are_explained(text, message):
    with pytest.raises(InputError, match=message):
        Expression(text).numbers(COLUMNS, 3, strict=True)


def test_huge_powers_do_not_hang():
    assert np.isinf(Expression("9 ** 9 ** 9 ** 9").numbers({}, 1)).all()


def test_fuzzed_expressions_give_a_column_or_a_clear_error():
    atoms = [
        "age",
        "smokes",
        "race",
        "entry",
        "1",
        "0",
        "1e308",
        "'white'",
        "'2010-01-01'",
        "yes",
        "`x y`",
        "''",
    ]
    forms = [
        *(f"({{}} {operator} {{}})" for operator in ("+", "-", "/", "**", "%", "==", "<", "and", "or")),
        *(f"{function}({{}})" for function in ("log", "known", "year", "not ", "-")),
        *("fill({}, {})", "max({}, {})", "({} if {} else {})", "({} in [{}, {}])"),
    ]
    draw = random.Random(1)

    def grown(depth):
        return (
            draw.choice(forms).format(*(grown(depth - 1) for _ in range(3))) if depth else draw.choice(atoms)
        )

    evaluated = 0
    for _ in range(3000):
        text = grown(draw.randint(0, 2))
        if draw.random() < 0.3:
            cut = draw.randrange(len(text))
            text = text[:cut] + draw.choice("()[]'\"`\\\0\n.,:*é9") + text[cut + draw.randint(0, 1) :]
        with suppress(InputError):
            assert len(Expression(text).evaluate(COLUMNS, 3)) == 3
            evaluated += 1
    assert evaluated > 500


def test_a_word_processors_dash_is_a_minus_except_in_quotes():
    columns = {"age": np.array([60.0]), "band": Categories.of(["50–69"])}
    assert Expression("(age – 50) * (band == '50–69')").numbers(columns, 1).tolist() == [10]
