import numpy as np
import pytest
import yaml
from numpy.testing import assert_allclose

from riskbench import InputError, Term, Variables
from riskbench.config.structure import structure
from riskbench.config.tree import tree_of
from riskbench.engines.terms import Shape
from riskbench.stats.splines import spline_basis
from tests.engines.building import (
    INPUTS,
    PEOPLE,
    model_of,
    parsed,
    people,
    scores,
)


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        ("x: −0.5 (−0.9 to −0.1)", [-0.5, -2, -4.5]),
        ("root: {of: sqrt(x), effect: 2}", [2, 4, 6]),
        ("grade: {levels: {c: 3, a: 1, b: reference}}", [1, 0, 3]),
        ("smoker: {levels: {no: 0 (referent), yes: 2}}", [2, 0, 2]),
        ("x: {bands: {under 4: 1, from 4: ref, from 9: 3}}", [1, 0, 3]),
        ("x: {bands: {up to 4: 1, over 4: 2, over 9: 3}}", [1, 1, 2]),
        ("grade: {times: x * smoker, levels: {a: 1, b: 2, c: 3}}", [1, 0, 27]),
        ("x: {when: grade != 'a', effect: 1}", [0, 4, 9]),
        ("smoker: {with_age: {centre: 50, degree: 2}, effect: [1, 0.1, 0.01]}", [1, 0, 3]),
    ],
)
def test_each_kind_of_term(terms, expected):
    assert_allclose(scores(model_of(INPUTS, terms), **PEOPLE), expected, atol=1e-12)


def test_ratios_are_typed_as_printed():
    model = model_of(
        INPUTS, "grade: {levels: {a: 0.48 (0.41 to 0.58), b: 1.00 (referent), c: 2}}", scale="ratio"
    )
    assert_allclose(np.exp(scores(model, **PEOPLE)), [0.48, 1, 2])


def test_the_spline_is_harrells_and_linear_beyond_its_knots():
    # Knots 0, 1, 2: (x^3 - 2 (x - 1)^3 + (x - 2)^3) / 4, each cube counting from its knot on.
    x = np.array([-1, 0.5, 1.5, 3, 4, 5])
    assert_allclose(spline_basis(x, [0, 1, 2])[1], [0, 1 / 32, 25 / 32, 3, 4.5, 6])


@pytest.mark.parametrize(
    ("written", "columns"),
    [
        ("x: {}", ["x"]),
        ("grade: {}", ["grade[b]", "grade[c]"]),
        ("grade: {levels: [c, a, b], times: x, when: smoker}", ["grade[a]", "grade[b]"]),
        ("x: {bands: [under 2, from 2], reference: from 2}", ["x[under 2]"]),
        ("x: {knots: [0, 2, 5, 10]}", ["x", "x'", "x''"]),
        (
            "grade: {reference: b, with_age: {centre: 55, degree: 1}}",
            ["grade[a]", "grade[a]:age", "grade[c]", "grade[c]:age"],
        ),
    ],
)
def test_a_shape_written_back_with_estimates_predicts_its_design_times_them(written, columns):
    [(name, term)] = parsed(written).items()
    plain = model_of(INPUTS, "{}")
    shape = Shape(name, structure(tree_of(term), Term), Variables(plain.spec.inputs))
    assert list(shape.columns) == columns
    estimates = np.arange(1.0, len(columns) + 1)
    fitted = shape.written(
        {column: f"{value} (-9 to 9)" for column, value in zip(columns, estimates, strict=True)}
    )
    expected = shape.design(people(plain, **PEOPLE)) @ estimates
    assert_allclose(
        scores(model_of(INPUTS, yaml.safe_dump({name: fitted}, sort_keys=False)), **PEOPLE), expected
    )


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ("grade: {levels: {a: 1, b: 2}}", "terms.grade.levels: every level must be covered; add c"),
        ("grade: {levels: {a: 1, b: 2, c: 1, e: 1}}", "there is no level 'e'"),
        ("grade: 1.5", "this is a category; give `levels`"),
        ("x: {levels: {no: 1, yes: 2}}", "x is a number and has no levels"),
        ("x: {bands: {under 2: 1, from 3: 2}}", "rising and without a gap"),
        ("x: {bands: {1-2: 1, 3-4: 2}}", "under 12, from 12"),
        ("x: {knots: [1, 2, 3], effect: 1}", "found 1 coefficient.s., expected 2"),
        ("x: {knots: [1, 3, 2], effect: [1, 1]}", "three or more knots, rising"),
        ("x: {effect: {young: 1}}", "declare no `strata`"),
        ("x: {}", "the effects are missing"),
        ("x: -0.2", "terms.x: found the ratio -0.2; for logarithms, write `scale: log`"),
        ("smoke: 2", "did you mean 'smoker'"),
        ("x: {effect: 2, when: grade == 'd'}", "there is no level 'd'"),
        ("grade: {reference: a, levels: {a: 1, b: reference, c: 2}}", "only in a fit file"),
    ],
)
def test_a_mistake_is_refused_at_its_place(terms, message):
    with pytest.raises(InputError, match=message):
        model_of(INPUTS, terms, scale="ratio")
