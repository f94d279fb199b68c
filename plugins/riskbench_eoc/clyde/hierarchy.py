"""The outcome model of Clyde's equations 1 to 3, and its Polya-Gamma Gibbs step.

The parameters form one vector: the mean intercept, each age group's coefficients, each group's site
effects, then for each varying term its effects by group and birth cohort. A cell is one group and cohort.
A design has a row for each site, then one for each term, and its women are sorted by cell.
`sds` are the standard deviations of the random effects. A Gaussian is held in canonical form: its
`precision`, and its `shift`, which is the precision times the mean.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from polyagamma import random_polyagamma
from scipy.linalg import cho_solve, cholesky, solve_triangular

from riskbench.toolkit import FloatArray, IntArray

VAGUE_SD = 10.0  # the prior standard deviation of the mean intercept, and of a term's mean over the groups
BETWEEN_GROUPS_SD = 1.0
SITE_SD_SCALE = 1.0  # the scales of the half-normal priors
COHORT_SD_SCALE = 0.25
_CANDIDATES = 32


class Hierarchy:
    def __init__(
        self,
        centres: FloatArray,
        magnitudes: FloatArray,
        sites: int,
        cohorts: int,
        varying: Sequence[int],
        priors: Mapping[int, tuple[float, float]],
    ) -> None:
        """`centres` holds each term's mean by group, and `magnitudes` its typical size where it is not 0.

        `priors` gives a mean and a standard deviation to the terms that have an informative prior.
        """
        groups, terms = centres.shape
        self.centres, self.magnitudes = centres, magnitudes
        counts = [1, groups * terms, groups * sites, len(varying) * groups * cohorts]
        self.size, self.fixed = sum(counts), sum(counts[:2])
        _, by_term, by_site, by_cohort = np.split(np.arange(self.size), np.cumsum(counts)[:-1])
        self.by_term, self.by_site = by_term.reshape(groups, terms), by_site.reshape(groups, sites)
        self.by_cohort = by_cohort.reshape(len(varying), groups, cohorts)
        self.blocks = [by_site, *(block.ravel() for block in self.by_cohort)]
        self.sd_scales = np.array([SITE_SD_SCALE, *COHORT_SD_SCALE / magnitudes[list(varying)]])

        # A cell's coefficients on the design are its map times the parameters at its indices.
        self.indices = np.array(
            [
                [0, *self.by_term[group], *self.by_site[group], *self.by_cohort[:, group, cohort]]
                for group, cohort in np.ndindex(groups, cohorts)
            ]
        )
        maps = [_cell_map(centre, sites, varying) for centre in centres]
        self.maps = np.repeat(maps, cohorts, axis=0)

        self.prior_mean = np.zeros(self.size)
        self.prior_precision = np.zeros((self.size, self.size))
        self.prior_precision[0, 0] = VAGUE_SD**-2
        for term, indices in enumerate(self.by_term.T):
            self.prior_mean[indices], deviation = priors.get(term, (0.0, BETWEEN_GROUPS_SD))
            covariance = deviation**2 * np.eye(groups) + (0 if term in priors else VAGUE_SD**2)
            self.prior_precision[np.ix_(indices, indices)] = np.linalg.inv(covariance)

    def start(self, random: np.random.Generator) -> tuple[FloatArray, FloatArray]:
        """Overdispersed starting values for the parameters and the standard deviations."""
        parameters = random.normal(0, 0.5, self.size)
        parameters[self.by_term] /= self.magnitudes
        parameters[self.by_cohort] = 0
        return parameters, self.sd_scales * random.lognormal(0, 1, len(self.blocks))

    def log_odds(self, parameters: FloatArray, design: FloatArray, edges: IntArray) -> FloatArray:
        """`edges` says where each cell's women begin and end."""
        by_cell = np.einsum("cij,cj->ci", self.maps, parameters[self.indices])
        return np.concatenate(
            [row @ design[:, start:end] for row, (start, end) in zip(by_cell, pairwise(edges), strict=True)]
        )

    def step(
        self,
        log_odds: FloatArray,
        sds: FloatArray,
        design: FloatArray,
        edges: IntArray,
        case: FloatArray,
        random: np.random.Generator,
    ) -> tuple[FloatArray, FloatArray]:
        """New parameters and standard deviations. Given Polya-Gamma weights, the likelihood is Gaussian."""
        weights = random_polyagamma(1, log_odds, method="devroye", random_state=random)
        precision, shift = self._likelihood(design, edges, weights, case - 0.5)
        precision += self.prior_precision
        shift += self.prior_precision @ self.prior_mean
        sds = self._sample_sds(precision, shift, sds, random)
        effects = np.arange(self.fixed, self.size)
        precision[effects, effects] += self._effect_precisions(sds)
        root = cholesky(precision, lower=True, check_finite=False)
        whitened = solve_triangular(root, shift, lower=True, check_finite=False)
        noisy = whitened + random.standard_normal(self.size)
        return solve_triangular(root, noisy, lower=True, trans="T", check_finite=False), sds

    def _likelihood(
        self, design: FloatArray, edges: IntArray, weights: FloatArray, response: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        precision, shift = np.zeros((self.size, self.size)), np.zeros(self.size)
        roots = np.sqrt(weights)
        for indices, to_design, (start, end) in zip(self.indices, self.maps, pairwise(edges), strict=True):
            if end > start:
                weighted = design[:, start:end] * roots[start:end]
                precision[np.ix_(indices, indices)] += to_design.T @ (weighted @ weighted.T) @ to_design
                shift[indices] += design[:, start:end] @ response[start:end] @ to_design
        return precision, shift

    def _effect_precisions(self, sds: FloatArray) -> FloatArray:
        return np.repeat(sds**-2.0, [len(block) for block in self.blocks])

    def _sample_sds(
        self, precision: FloatArray, shift: FloatArray, sds: FloatArray, random: np.random.Generator
    ) -> FloatArray:
        """A collapsed Gibbs step for each in turn: with the coefficients integrated out, none sticks at 0."""
        sds = sds.copy()
        precision, shift = _marginal(precision, shift, self.fixed)
        for index, block in enumerate(self.blocks):
            own = block - self.fixed
            ridge = self._effect_precisions(sds)
            ridge[own] = 0
            last = np.roll(np.arange(len(shift)), -1 - own[-1])
            with_priors = (precision + np.diag(ridge))[last][:, last]
            evidence = _marginal(with_priors, shift[last], len(shift) - len(own))
            sds[index] = _sample_sd(*evidence, sds[index], self.sd_scales[index], random)
        return sds


def _cell_map(centre: FloatArray, sites: int, varying: Sequence[int]) -> FloatArray:
    """Terms are centred, so that the site effects of both age groups can share one mean."""
    terms = np.eye(len(centre))
    intercepts = [np.ones((sites, 1)), np.tile(-centre, (sites, 1)), np.eye(sites)]
    return np.block(
        [
            [*intercepts, np.zeros((sites, len(varying)))],
            [np.zeros((len(centre), 1)), terms, np.zeros((len(centre), sites)), terms[:, list(varying)]],
        ]
    )


def _marginal(precision: FloatArray, shift: FloatArray, first: int) -> tuple[FloatArray, FloatArray]:
    """A Gaussian's precision and shift once its first coordinates are integrated out."""
    root = cholesky(precision[:first, :first], lower=True, check_finite=False)
    gain = cho_solve((root, True), precision[:first, first:], check_finite=False).T
    return precision[first:, first:] - gain @ precision[:first, first:], shift[first:] - gain @ shift[:first]


def _sample_sd(
    precision: FloatArray, shift: FloatArray, sd: float, scale: float, random: np.random.Generator
) -> float:
    """Sample by posterior density from an even grid on the log scale, placed at random through `sd`."""
    information, axes = np.linalg.eigh(precision)
    steps = np.arange(_CANDIDATES) - random.integers(_CANDIDATES)
    candidates = sd * np.exp(random.uniform(0.1, 0.3) * steps)
    variances = candidates[:, None] ** 2
    inflation = 1 + variances * np.maximum(information, 0)
    evidence = 0.5 * ((shift @ axes) ** 2 * variances / inflation - np.log(inflation)).sum(axis=1)
    log_density = evidence - 0.5 * (candidates / scale) ** 2 + np.log(candidates)
    return float(candidates[np.argmax(log_density + random.gumbel(size=_CANDIDATES))])
