import contextlib
import random

import pytest

from riskbench_icare.formula import Factor, Part, parse_column, parse_formula


def names(text):
    return {"".join(sorted(factor.name for factor in term)) for term in parse_formula(text)}


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("a +\n b", "a b"),
        ("a * b", "a b ab"),
        ("a * b:c", "a bc abc"),
        ("(a + b) * c + a:a", "a b c ac bc"),
        ("(a + C(b, levels=[0, 1,])):c", "ac bc"),
    ],
)
def test_products_distribute(text, terms):
    assert names(text) == set(terms.split())


def test_a_level_may_hold_the_symbols_of_the_language():
    parts = parse_column("""C(x, levels=['[0,5)', "a:b+'c'", -1])[T.a:b+'c']:y""")
    assert parts == (Part(Factor("x", ("[0,5)", "a:b+'c'", "-1")), "a:b+'c'", True), Part(Factor("y")))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a +",
        "(a",
        "a b",
        "y ~ a",
        "a - 1",
        "np.log(a)",
        "I(a ** 2)",
        "C(a, levels=range(3))",
        "print('a')",
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError, match="can be imported"):
        parse_formula(text)


@pytest.mark.parametrize(
    "text",
    ["(" * 5000 + "a" + ")" * 5000, "*".join(f"x{at}" for at in range(60)), "a+" * 60_000 + "a"],
    ids=["deep", "explosive", "long"],
)
def test_limits(text):
    with pytest.raises(ValueError, match="at most"):
        parse_formula(text)


def test_random_text_parses_or_raises_value_error():
    generator = random.Random(1)
    pieces = [*"ab()+*:,'\"[]=.-1 \n\\\0é", "C(", "levels=[", "[T.", "C(a, levels=['x', 2])", "a", "+b"]
    parsed = 0
    for _ in range(5000):
        text = "".join(generator.choices(pieces, k=generator.randint(1, 9)))
        for parse in (parse_formula, parse_column):
            with contextlib.suppress(ValueError):
                parsed += bool(parse(text))
    assert 100 < parsed < 2000
