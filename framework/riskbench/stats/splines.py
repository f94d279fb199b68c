"""Restricted cubic splines."""

from collections.abc import Sequence

import numpy as np

from riskbench.columns import FloatArray


def spline_basis(values: FloatArray, knots: Sequence[float]) -> list[FloatArray]:
    """The values, then Harrell's restricted cubic terms, which are divided by the knots' range squared."""
    cubes = [beyond * beyond * beyond for beyond in (np.maximum(values - knot, 0) for knot in knots)]
    return [values] + [
        (cube - (cubes[-2] * (knots[-1] - knot) - cubes[-1] * (knots[-2] - knot)) / (knots[-1] - knots[-2]))
        / (knots[-1] - knots[0]) ** 2
        for knot, cube in zip(knots[:-2], cubes, strict=False)
    ]
