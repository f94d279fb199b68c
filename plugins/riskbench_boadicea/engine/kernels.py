"""The compiled inner loops of peeling. Plain loops only, since array expressions are slow to compile.

`sibship` holds a number for each state of a couple: a pair of genotypes by a pair of polygene levels, the
latter called lanes. The loops over lanes are the ones that the compiler turns into vector instructions.
"""

import math
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numba import njit

from riskbench import BoolArray, FloatArray, IntArray
from riskbench_boadicea.engine.genetics import Transmission

Function = TypeVar("Function", bound=Callable[..., object])

_FIRST, _SECOND, _CHILD = range(3)
_CHILDREN_BETWEEN_RESCALINGS = 16
_TINY = 1e-300  # a divisor in place of 0, where the dividend is 0 too


def _entry(function: Function) -> Function:
    compiled: Function = njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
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
    sibship = np.empty(tables.orderings.shape)
    for copy in range(len(beliefs)):
        people = beliefs[copy]
        for turn in range(len(steps)):
            step = turn if inward else len(steps) - 1 - turn
            start, end, pivot = steps[step, 0], steps[step, 1], steps[step, 2]
            father, mother, message = members[start], members[start + 1], messages[copy, step]
            others_needed = False
            for place in range(start, end):
                others_needed |= needed[members[place]] and members[place] != pivot
            needed[pivot] |= others_needed
            if not (inward or others_needed):
                continue
            if not inward:
                _divide(people[pivot], message)

            log_scale = 0.0
            _copy(sibship, tables.orderings)
            for place in range(start + 2, end):
                _include_child(tables, sibship, people[members[place]])
                if (place - start) % _CHILDREN_BETWEEN_RESCALINGS == 0:
                    log_scale += math.log(_normalise(sibship))

            # Both parents are used as they stood, so they are updated after their children.
            news = np.empty((end - start, message.shape[0], message.shape[1]))
            weighted = False
            for place in range(start, end):
                person = members[place]
                if person == pivot if inward else needed[person] and person != pivot:
                    if place < start + 2:
                        spouse = people[father + mother - person]
                        _to_parent(tables, sibship, spouse, news[place - start])
                        continue
                    if not weighted:
                        _include_parents(tables, sibship, people[father], people[mother])
                        weighted = True
                    _to_child(tables, sibship, people[person], news[place - start])
            for place in range(start, end):
                person = members[place]
                if person == pivot if inward else needed[person] and person != pivot:
                    _multiply(people[person], news[place - start])
                    total = _normalise(people[person])
                    if inward:
                        _copy(message, news[place - start])
                        log_totals[copy, step] = log_scale + math.log(total)
            if not inward:
                _multiply(people[pivot], message)


@_inner
def _include_child(tables: Transmission, sibship: FloatArray, belief: FloatArray) -> None:
    offspring, child = tables.offspring, _to_lanes(belief, tables.levels[_CHILD])
    for pair in range(len(sibship)):
        a, b, c, d = offspring[pair, 0], offspring[pair, 1], offspring[pair, 2], offspring[pair, 3]
        for lane in range(sibship.shape[1]):
            sibship[pair, lane] *= (child[a, lane] + child[b, lane] + child[c, lane] + child[d, lane]) / 4


@_inner
def _include_parents(
    tables: Transmission, sibship: FloatArray, father: FloatArray, mother: FloatArray
) -> None:
    f1, f2 = _to_lanes(father, tables.levels[_FIRST]), _to_lanes(father, tables.levels[_SECOND])
    m1, m2 = _to_lanes(mother, tables.levels[_FIRST]), _to_lanes(mother, tables.levels[_SECOND])
    for pair in range(len(sibship)):
        g, h = tables.couples[pair, 0], tables.couples[pair, 1]
        for lane in range(sibship.shape[1]):
            one_way = f1[g, lane] * m2[h, lane] + f2[g, lane] * m1[h, lane]
            sibship[pair, lane] *= one_way + f1[h, lane] * m2[g, lane] + f2[h, lane] * m1[g, lane]


@_inner
def _to_parent(tables: Transmission, sibship: FloatArray, spouse: FloatArray, news: FloatArray) -> None:
    _clear(news)
    for side in range(2):
        other = _to_lanes(spouse, tables.levels[1 - side])
        sums = _zeros(len(news), sibship.shape[1])
        for pair in range(len(sibship)):
            g, h = tables.couples[pair, 0], tables.couples[pair, 1]
            _add_product(sums, g, sibship, pair, other, h)
            _add_product(sums, h, sibship, pair, other, g)
        _add_from_lanes(news, sums, tables.levels[side])


@_inner
def _to_child(tables: Transmission, sibship: FloatArray, belief: FloatArray, news: FloatArray) -> None:
    offspring, child = tables.offspring, _to_lanes(belief, tables.levels[_CHILD])
    sums, rest = _zeros(len(news), sibship.shape[1]), np.empty(sibship.shape[1])
    for pair in range(len(sibship)):
        a, b, c, d = offspring[pair, 0], offspring[pair, 1], offspring[pair, 2], offspring[pair, 3]
        for lane in range(len(rest)):
            own = child[a, lane] + child[b, lane] + child[c, lane] + child[d, lane]
            rest[lane] = sibship[pair, lane] / (own + _TINY)
        for outcome in range(4):
            genotype = offspring[pair, outcome]
            for lane in range(len(rest)):
                sums[genotype, lane] += rest[lane]
    _clear(news)
    _add_from_lanes(news, sums, tables.levels[_CHILD])


@_inner
def _add_product(sums: FloatArray, i: int, left: FloatArray, j: int, right: FloatArray, k: int) -> None:
    for lane in range(sums.shape[1]):
        sums[i, lane] += left[j, lane] * right[k, lane]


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
def _zeros(rows: int, columns: int) -> FloatArray:
    values = np.empty((rows, columns))
    _clear(values)
    return values


@_inner
def _clear(values: FloatArray) -> None:
    for index in range(values.size):
        values.flat[index] = 0.0


@_inner
def _copy(values: FloatArray, source: FloatArray) -> None:
    for index in range(values.size):
        values.flat[index] = source.flat[index]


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
