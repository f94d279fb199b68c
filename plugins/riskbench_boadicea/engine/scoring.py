"""Risks and carrier probabilities for many women, a batch of families at a time."""

from functools import partial

import numpy as np
from attrs import evolve, frozen

from riskbench.toolkit import FloatArray, IntArray, run_all
from riskbench_boadicea.engine.disease import Disease
from riskbench_boadicea.engine.factors import FactorDistribution, bin_weights
from riskbench_boadicea.engine.hazards import Hazards
from riskbench_boadicea.engine.loops import ratio
from riskbench_boadicea.engine.peeling import peel
from riskbench_boadicea.engine.rates import Rates
from riskbench_boadicea.pedigree import OLDEST, Pedigrees

PEOPLE_IN_A_BATCH = 1500
GROUPS_IN_A_BATCH = 64


@frozen(eq=False)
class Targets:
    """Those to be scored: what is known of each beyond her pedigree. NaN is unknown."""

    person: IntArray
    age: FloatArray
    """The age that she is taken to have reached, and from which her risk runs."""
    years: FloatArray
    """(targets, horizons)"""
    factors: FloatArray
    """(targets, factors)"""
    score: FloatArray
    """(targets, 2): the polygenic score's z and alpha."""

    def __getitem__(self, rows: IntArray) -> "Targets":
        return Targets(
            self.person[rows], self.age[rows], self.years[rows], self.factors[rows], self.score[rows]
        )


@frozen(eq=False)
class Scores:
    risks: FloatArray
    """(targets, horizons). They stop at the end age, and mean nothing for a woman who is not at risk."""
    classes: FloatArray
    """(targets, classes): all 0 if the family's data are impossible."""
    costly_loops: dict[int, IntArray]
    """For each family whose loops cost too much, the people on them."""


@frozen(eq=False)
class _Batch:
    pedigrees: Pedigrees
    targets: Targets
    baselines: FloatArray
    """(groups, classes, ages)"""
    group: IntArray


def score(disease: Disease, pedigrees: Pedigrees, targets: Targets, mortality: Rates | None) -> Scores:
    """With `mortality` the risks are absolute, and otherwise net."""
    baselines, group = _baselines(disease, pedigrees, targets)
    family = pedigrees.family[targets.person]
    families, place = np.unique(family, return_inverse=True)
    batch_of = (np.cumsum(np.diff(pedigrees.starts)[families]) // PEOPLE_IN_A_BATCH)[place]
    order = np.argsort(batch_of, kind="stable")
    row_sets = np.split(order, np.flatnonzero(np.diff(batch_of[order])) + 1)

    batches = []
    for rows in row_sets:
        taken = np.unique(family[rows])
        local = evolve(targets[rows], person=np.searchsorted(pedigrees.members(taken), targets.person[rows]))
        groups, local_group = np.unique(group[rows], return_inverse=True)
        batches.append(_Batch(pedigrees.take(taken), local, baselines[groups], local_group))
    parts = run_all(partial(_score_batch, disease, mortality), batches, label="Peeling")

    costly_loops: dict[int, IntArray] = {}
    for rows, part in zip(row_sets, parts, strict=True):
        taken = np.unique(family[rows])
        costly_loops |= {
            int(taken[each]): pedigrees.members(taken)[people] for each, people in part.costly_loops.items()
        }
    back = np.argsort(order)
    return Scores(
        np.concatenate([part.risks for part in parts])[back],
        np.concatenate([part.classes for part in parts])[back],
        costly_loops,
    )


def _baselines(disease: Disease, pedigrees: Pedigrees, targets: Targets) -> tuple[FloatArray, IntArray]:
    """Solve the constraint once for all women who are alike in cohort, known factors and band of age."""
    known = ~np.isnan(targets.factors)
    timed = known[:, np.array([factor.from_now for factor in disease.factors], dtype=bool)].any(axis=1)
    # Her factors were recorded at her age in the pedigree, from whichever age her risk is asked for.
    recorded = pedigrees.age[targets.person]
    recorded = np.where(np.isnan(recorded), _now(targets), recorded).clip(0, OLDEST).astype(np.int64)
    band = np.zeros(len(known), dtype=np.int64)
    for factor, rows in zip(disease.factors, known.T, strict=True):
        band[rows] = np.maximum(band[rows], factor.band_start(recorded[rows]))
    cohort = disease.predicted.constraint.incidence.cohort(pedigrees.born[targets.person])
    keys = np.column_stack([cohort, np.where(timed, _now(targets), 0), band, known])
    as_bytes = np.ascontiguousarray(keys).view((np.void, keys[0].nbytes))[:, 0]  # far quicker than rows
    _, first, group = np.unique(as_bytes, return_index=True, return_inverse=True)
    parts = np.split(keys[first], range(GROUPS_IN_A_BATCH, len(first), GROUPS_IN_A_BATCH))
    return np.concatenate(run_all(partial(_solve, disease), parts)), group


def _solve(disease: Disease, keys: IntArray) -> FloatArray:
    distribution = FactorDistribution.of(
        disease.factors, keys[:, 3:] > 0, keys[:, 1], disease.numbers.end_age, keys[:, 2]
    )
    return disease.predicted.constraint.solve(keys[:, 0], distribution)[0]


def _score_batch(disease: Disease, mortality: Rates | None, batch: _Batch) -> Scores:
    pedigrees, targets, genetics = batch.pedigrees, batch.targets, disease.genetics
    histories = disease.log_histories(pedigrees, np.arange(len(pedigrees)), pedigrees.age)
    evidence = disease.evidence(pedigrees, histories)
    peeled = peel(genetics, pedigrees, disease.founders(pedigrees), evidence, targets.person)
    states = genetics.by_class(peeled.posteriors)
    states[~np.isfinite(peeled.log_likelihoods)[pedigrees.family[targets.person]]] = 0

    # Her risk factors, her score and a new age change only her own term, so swap it in her posterior.
    hazards = _own_hazards(disease, batch)
    own_histories = disease.log_histories(pedigrees, targets.person, targets.age, hazards)
    change = own_histories - histories[targets.person]
    states *= np.exp(change - change.max(axis=(1, 2), keepdims=True))
    scored = ~np.isnan(targets.score).any(axis=1)
    z, alpha = targets.score[scored].T
    states[scored] *= bin_weights(genetics.level_shares, alpha * z, np.sqrt(1 - alpha**2))[:, None]
    states = ratio(states, states.sum(axis=(1, 2), keepdims=True))

    cancer = disease.predicted.constraint.cancer
    affected = pedigrees.cancer(cancer.diagnosis).affected[targets.person]
    scale = np.where(affected, cancer.second.hazard_ratio if cancer.second else 1.0, 1.0)
    deaths = mortality.yearly[mortality.cohort(pedigrees.born[targets.person])] if mortality else None
    start = np.fmin(targets.age, hazards.end_age)
    ends = np.minimum(start + targets.years.T, hazards.end_age)
    risks = [_risk(states, hazards, scale, deaths, start, end) for end in ends]
    return Scores(np.transpose(risks), states.sum(axis=2), peeled.costly_loops)


def _own_hazards(disease: Disease, batch: _Batch) -> Hazards:
    targets = batch.targets
    risks = np.ones((len(targets.age), disease.numbers.end_age))
    for factor, values in zip(disease.factors, targets.factors.T, strict=True):
        known = ~np.isnan(values)
        risks[known] *= factor.relative_risks(values[known], _now(targets)[known])
    baselines = batch.baselines[batch.group] * risks[:, None]
    return Hazards(baselines, disease.predicted.constraint.polygene, np.arange(len(risks)))


def _risk(
    states: FloatArray,
    hazards: Hazards,
    scale: FloatArray,
    deaths: FloatArray | None,
    start: FloatArray,
    end: FloatArray,
) -> FloatArray:
    """The posterior mean risk. `deaths` is each woman's mortality by age."""

    def net(ages: FloatArray) -> FloatArray:
        risks = -np.expm1(-scale[:, None, None] * hazards.up_to(ages, start))
        return np.asarray(np.minimum(np.einsum("ncl,ncl->n", states, risks), 1))

    if deaths is None:
        return net(end)
    # Each year's net risk is weighted by the probability of being alive at the middle of that year.
    risk, net_so_far, alive, now = np.zeros(len(start)), np.zeros(len(start)), np.ones(len(start)), start
    while np.any(now < end):
        then = np.minimum(np.floor(now) + 1, end)
        year = np.minimum(now, hazards.end_age - 1).astype(np.int64)
        dying, net_then = deaths[np.arange(len(now)), year] * (then - now), net(then)
        risk += (net_then - net_so_far) * alive * np.exp(-dying / 2)
        net_so_far, alive, now = net_then, alive * np.exp(-dying), then
    return risk


def _now(targets: Targets) -> IntArray:
    return np.nan_to_num(targets.age).astype(np.int64)
