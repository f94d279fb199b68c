"""Runs the chains, and averages predictions for held-out women over the posterior draws."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from attrs import frozen
from scipy.special import expit

from riskbench import one_blas_thread
from riskbench.toolkit import FloatArray, run_all
from riskbench_eoc.clyde.families import log_one_plus_exp
from riskbench_eoc.clyde.imputer import Imputer
from riskbench_eoc.clyde.joint import Joint, SortedData

# The covariate models cost more than the rest of a sweep and barely move the coefficients.
SWEEPS_PER_COVARIATE_UPDATE = 5
PREDICTIVE_DRAWS = 400
_BURN_IN_STEPS = 20


@frozen(eq=False)
class Draws:
    """Each array is by chain, draw and parameter."""

    parameters: FloatArray
    sds: FloatArray
    covariates: Sequence[FloatArray]
    """For each covariate with a distribution, at every `SWEEPS_PER_COVARIATE_UPDATE`th draw."""


def sample(joint: Joint, *, chains: int, warmup: int, draws: int, seed: np.random.SeedSequence) -> Draws:
    runs = run_all(partial(_chain, joint, warmup, draws), seed.spawn(chains), label="Sampling")
    parameters, sds, *covariates = (np.array(arrays) for arrays in zip(*runs, strict=True))
    return Draws(parameters, sds, covariates)


@one_blas_thread()
@np.errstate(all="ignore")
def _chain(joint: Joint, warmup: int, draws: int, seed: np.random.SeedSequence) -> list[FloatArray]:
    random = np.random.default_rng(seed)
    hierarchy, edges, case, width = (
        joint.hierarchy,
        joint.women.edges,
        joint.case.astype(float),
        len(joint.design),
    )
    imputer = Imputer(joint.steps, joint.women.matrix, random)
    imputer.start(tune=True)
    design, proposed_design = imputer.values[:width], imputer.proposal[:width]
    parameters, sds = hierarchy.start(random)
    kept_parameters, kept_sds, kept_covariates = [], [], []

    for sweep in range(-warmup, draws):
        if sweep in (-warmup, -warmup // 2):
            imputer.tune()
        if sweep % SWEEPS_PER_COVARIATE_UPDATE == 0:
            imputer.update_parameters(adapting=sweep < 0)
            if sweep >= 0:
                kept_covariates.append([sampler.parameters for sampler in imputer.samplers])
        imputer.propose()
        now, proposed = (hierarchy.log_odds(parameters, each, edges) for each in (design, proposed_design))
        moved = imputer.decide(case * (proposed - now) - log_one_plus_exp(proposed) + log_one_plus_exp(now))
        parameters, sds = hierarchy.step(np.where(moved, proposed, now), sds, design, edges, case, random)
        if sweep >= 0:
            kept_parameters.append(parameters)
            kept_sds.append(sds)
    return [np.array(kept) for kept in (kept_parameters, kept_sds, *zip(*kept_covariates, strict=True))]


@frozen(eq=False)
class Predictive:
    """In the women's original order."""

    probability: FloatArray
    log_odds: FloatArray
    """For each of `PREDICTIVE_DRAWS` draws, with each missing value at its posterior mean."""


@one_blas_thread()
@np.errstate(all="ignore")
def predictive(joint: Joint, draws: Draws, women: SortedData, seed: np.random.SeedSequence) -> Predictive:
    """Missing values are drawn given each woman's observed covariates, and never given her outcome."""
    imputer = Imputer(joint.steps, women.matrix, np.random.default_rng(seed))
    design = imputer.values[: len(joint.design)]
    thinned = draws.parameters[:, ::SWEEPS_PER_COVARIATE_UPDATE]
    count = thinned.shape[0] * thinned.shape[1]
    chosen = [divmod(at * count // PREDICTIVE_DRAWS, thinned.shape[1]) for at in range(PREDICTIVE_DRAWS)]

    imputer.set_parameters([each[0, 0] for each in draws.covariates])
    imputer.start(tune=False)
    probability, mean_design = np.zeros(len(women.order)), np.zeros(design.shape)
    for turn, draw in enumerate(chosen):
        imputer.set_parameters([each[draw] for each in draws.covariates])
        for _ in range(1 if turn else _BURN_IN_STEPS):
            imputer.propose()
            imputer.decide()
        probability += expit(joint.hierarchy.log_odds(thinned[draw], design, women.edges)) / len(chosen)
        mean_design += design / len(chosen)
    log_odds = np.array(
        [joint.hierarchy.log_odds(thinned[draw], mean_design, women.edges) for draw in chosen]
    )
    original = np.argsort(women.order)
    return Predictive(probability[original], log_odds[:, original])
