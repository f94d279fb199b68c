"""The compiled inner loops of peeling. Plain loops only, since array expressions are slow to compile.

`sibship` holds a number for each state of a couple. Its rows are their possible pairs of genotypes, and its
columns, called lanes, their pairs of polygene levels. The loops over lanes become vector instructions.
"""

import math
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numba import njit

from riskbench.toolkit import BoolArray, FloatArray, IntArray
from riskbench_boadicea.engine.genetics import Transmission

Function = TypeVar("Function", bound=Callable[..., object])

_FIRST, _SECOND, _CHILD = range(3)
_CHILDREN_BETWEEN_RESCALINGS = 16
_TINY = 1e-300  # added to a divisor that is 0 only where the dividend is
_CACHE_LINE = 8  # in numbers


def _entry(function: Function) -> Function:
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        compiled: Function = njit(cache=True, **options)(function)
    except RuntimeError:  # neither the install nor the home folder can be written, so each run compiles
        compiled = njit(**options)(function)
    return compiled


def _inner(function: Function) -> Function:
    compiled: Function = njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)(function)
    return compiled


@_entry
def sweep(
    tables: Transmission,
    members: IntArray,
    steps: IntArray,
    needed: BoolArray,
    beliefs: FloatArray,
    messages: FloatArray,
    log_totals: FloatArray,
    inward: bool,
) -> None:
    """Visit each step's mating in every copy of `beliefs`, which is (copies, people, genotypes, levels).

    A step is a start and an end in `members` (father, mother, children), and the pivot. Inward, the pivot
    absorbs the others, and is needed if they are. Outward, in reverse, her posterior gives theirs.
    """
    for turn in range(len(steps)):
        step = turn if inward else len(steps) - 1 - turn
        mating, pivot = members[steps[step, 0] : steps[step, 1]], steps[step, 2]
        wanted, others_needed = np.empty(len(mating), np.bool_), False
        for place in range(len(mating)):
            is_needed = needed[mating[place]] and mating[place] != pivot
            wanted[place] = mating[place] == pivot if inward else is_needed
            others_needed |= is_needed
        needed[pivot] |= others_needed
        for copy in range(len(beliefs) if inward or others_needed else 0):
            people, message = beliefs[copy], messages[copy, step]
            if not inward:
                _divide(people[pivot], message)
            updates = np.zeros((len(mating), message.shape[0], message.shape[1]))
            log_scale = _visit(tables, people, mating, wanted, updates)
            for place in range(len(mating)):
                if wanted[place]:
                    _multiply(people[mating[place]], updates[place])
                    log_totals[copy, step] = log_scale + math.log(_normalise(people[mating[place]]))
                    if inward:
                        _multiply(message, updates[place])
            if not inward:
                _multiply(people[pivot], message)


@_inner
def _visit(
    tables: Transmission, people: FloatArray, mating: IntArray, wanted: BoolArray, updates: FloatArray
) -> float:
    """Add to `updates` the message from the rest of a mating to each wanted member. Return its log scale."""
    levels, father, mother = tables.levels, people[mating[0]], people[mating[1]]
    pairs = _possible_pairs(tables.pairs, father, mother)
    sibship, log_scale = _aligned(len(pairs), levels.shape[2]), 0.0
    for row in range(len(pairs)):
        half = 0.5 if pairs[row, 0] == pairs[row, 1] else 1.0
        for lane in range(sibship.shape[1]):
            sibship[row, lane] = half * tables.halves[lane]
    for place in range(2, len(mating)):
        _include_child(sibship, pairs, _to_lanes(people[mating[place]], levels[_CHILD]))
        if place % _CHILDREN_BETWEEN_RESCALINGS == 0:
            log_scale += math.log(_normalise(sibship))

    for place in range(2):
        for side in range(2 if wanted[place] else 0):
            spouse = _to_lanes(people[mating[1 - place]], levels[1 - side])
            _add_from_lanes(updates[place], _to_parent(sibship, pairs, spouse), levels[side])
    has_parents = False
    for place in range(2, len(mating)):
        if wanted[place]:
            if not has_parents:
                _include_parents(sibship, pairs, father, mother, levels)
                has_parents = True
            child = _to_lanes(people[mating[place]], levels[_CHILD])
            _add_from_lanes(updates[place], _to_child(sibship, pairs, child), levels[_CHILD])
    return log_scale


@_inner
def _possible_pairs(pairs: IntArray, father: FloatArray, mother: FloatArray) -> IntArray:
    his, hers = np.empty(len(father), np.bool_), np.empty(len(father), np.bool_)
    for genotype in range(len(father)):
        his[genotype] = hers[genotype] = False
        for level in range(father.shape[1]):
            his[genotype] |= father[genotype, level] > 0
            hers[genotype] |= mother[genotype, level] > 0
    possible, count = np.empty(pairs.shape, pairs.dtype), 0
    for row in range(len(pairs)):
        g, h = pairs[row, 0], pairs[row, 1]
        if (his[g] and hers[h]) or (his[h] and hers[g]):
            for column in range(6):
                possible[count, column] = pairs[row, column]
            count += 1
    return possible[:count]


@_inner
def _include_child(sibship: FloatArray, pairs: IntArray, child: FloatArray) -> None:
    for row in range(len(pairs)):
        a, b, c, d = pairs[row, 2], pairs[row, 3], pairs[row, 4], pairs[row, 5]
        for lane in range(sibship.shape[1]):
            sibship[row, lane] *= child[a, lane] + child[b, lane] + child[c, lane] + child[d, lane]


@_inner
def _include_parents(
    sibship: FloatArray, pairs: IntArray, father: FloatArray, mother: FloatArray, levels: FloatArray
) -> None:
    f1, f2 = _to_lanes(father, levels[_FIRST]), _to_lanes(father, levels[_SECOND])
    m1, m2 = _to_lanes(mother, levels[_FIRST]), _to_lanes(mother, levels[_SECOND])
    for row in range(len(pairs)):
        g, h = pairs[row, 0], pairs[row, 1]
        for lane in range(sibship.shape[1]):
            one_way = f1[g, lane] * m2[h, lane] + f2[g, lane] * m1[h, lane]
            sibship[row, lane] *= one_way + f1[h, lane] * m2[g, lane] + f2[h, lane] * m1[g, lane]


@_inner
def _to_parent(sibship: FloatArray, pairs: IntArray, spouse: FloatArray) -> FloatArray:
    sums = _zeros(len(spouse), sibship.shape[1])
    for row in range(len(pairs)):
        g, h = pairs[row, 0], pairs[row, 1]
        for lane in range(sibship.shape[1]):
            sums[g, lane] += sibship[row, lane] * spouse[h, lane]
        for lane in range(sibship.shape[1]):
            sums[h, lane] += sibship[row, lane] * spouse[g, lane]
    return sums


@_inner
def _to_child(sibship: FloatArray, pairs: IntArray, child: FloatArray) -> FloatArray:
    sums, rest = _zeros(len(child), sibship.shape[1]), _aligned(1, sibship.shape[1])
    for row in range(len(pairs)):
        a, b, c, d = pairs[row, 2], pairs[row, 3], pairs[row, 4], pairs[row, 5]
        for lane in range(sibship.shape[1]):
            own = child[a, lane] + child[b, lane] + child[c, lane] + child[d, lane]
            rest[0, lane] = sibship[row, lane] / (own + _TINY)
        for genotype in (a, b, c, d):
            for lane in range(sibship.shape[1]):
                sums[genotype, lane] += rest[0, lane]
    return sums


@_inner
def _to_lanes(states: FloatArray, weights: FloatArray) -> FloatArray:
    lanes = _zeros(len(states), weights.shape[1])
    for genotype in range(len(states)):
        for level in range(len(weights)):
            value = states[genotype, level]
            for lane in range(weights.shape[1]):
                lanes[genotype, lane] += value * weights[level, lane]
    return lanes


@_inner
def _add_from_lanes(states: FloatArray, lanes: FloatArray, weights: FloatArray) -> None:
    for genotype in range(len(states)):
        for level in range(len(weights)):
            total = 0.0
            for lane in range(weights.shape[1]):
                total += lanes[genotype, lane] * weights[level, lane]
            states[genotype, level] += total


@_inner
def _aligned(rows: int, lanes: int) -> FloatArray:
    """An empty table that starts on a cache line, so that no vector straddles two."""
    room = np.empty(rows * lanes + _CACHE_LINE)
    start = -(np.int64(room.ctypes.data) // room.itemsize) % _CACHE_LINE
    return room[start : start + rows * lanes].reshape(rows, lanes)


@_inner
def _zeros(rows: int, lanes: int) -> FloatArray:
    values = _aligned(rows, lanes)
    for index in range(values.size):
        values.flat[index] = 0.0
    return values


@_inner
def _multiply(values: FloatArray, factors: FloatArray) -> None:
    for index in range(values.size):
        values.flat[index] *= factors.flat[index]


@_inner
def _divide(values: FloatArray, divisors: FloatArray) -> None:
    for index in range(values.size):
        values.flat[index] /= divisors.flat[index] + _TINY


@_inner
def _normalise(values: FloatArray) -> float:
    total = 0.0
    for index in range(values.size):
        total += values.flat[index]
    for index in range(values.size):
        values.flat[index] /= total + _TINY
    return total
