"""A Cox model of censoring: whether it depends on age or predicted risk, and groups in which it hardly does.

The model only sorts people into groups. Their weights come from each group's Kaplan-Meier curve, since
weights taken from the model itself fail where hazards are not proportional, as with one closing date.
"""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from attrs import frozen

from riskbench.censoring.follow_up import LATE, FollowUp
from riskbench.censoring.strata import FEWEST_REACHING, Strata
from riskbench.columns import BoolArray, FloatArray, IntArray
from riskbench.spec.schema import Kind
from riskbench.stats.regression.newton import combine, cross_products

SIGNIFICANCE = 0.01
# Many similar models would otherwise spend the test's power on the noise between them.
MOST_COMPONENTS = 8
# Groups are narrower in the tails, where the linear predictor changes fastest.
GROUP_LIMITS = np.array([NormalDist().cdf(z) for z in np.linspace(-2, 2, 13)])
LEAST_RISK = 1e-6
MOST_STEPS = 12
# Changes in the log hazard: a typical one too small to regroup many people, and the most in one step.
CONVERGED, LONGEST_STEP = 0.05, 4


@frozen(eq=False)
class Covariates:
    """What censoring may depend on besides the predictions, where it is known."""

    age: FloatArray | None = None
    reentry: BoolArray | None = None

    def __getitem__(self, rows: IntArray) -> "Covariates":
        return Covariates(
            None if self.age is None else self.age[rows], None if self.reentry is None else self.reentry[rows]
        )


def can_be_grouped(follow_up: FollowUp) -> bool:
    return bool(follow_up.censored.any() and np.count_nonzero(follow_up.reached) >= 2 * FEWEST_REACHING)


def in_censoring_groups(
    follow_up: FollowUp, predictions: Sequence[tuple[FloatArray, Kind]], covariates: Covariates
) -> FollowUp | None:
    """Follow-up that has one censoring curve, in quantile groups of the model; None if one curve will do."""
    from scipy.special import chdtrc

    if not can_be_grouped(follow_up):
        return None
    design = _design(predictions, covariates.age, covariates.reentry)
    # The robust score test, which holds under sampling weights and tied times.
    residual = _cumulative_hazard(follow_up, None)
    np.subtract(follow_up.censored, residual, out=residual)
    residual *= follow_up.weight
    score = np.einsum("ki,i->k", design, residual)
    components = _principal_components(cross_products(design, np.square(residual, out=residual)))
    score = components.T @ score
    if not len(score) or chdtrc(len(score), score @ score) >= SIGNIFICANCE:
        return None
    predictor = _linear_predictor(follow_up, design, components)
    codes = np.zeros(len(predictor), dtype=np.int8)
    for limit in np.unique(np.sort(predictor)[(GROUP_LIMITS * len(predictor)).astype(np.intp)]):
        codes += predictor <= limit
    grouped = follow_up.stratified(Strata(codes, ordered=True))
    return grouped if len(grouped.starts) > 1 else None


def _design(
    predictions: Sequence[tuple[FloatArray, Kind]], age: FloatArray | None, reentry: BoolArray | None
) -> FloatArray:
    """Centred terms. Distances from the mean allow both ends of age, or of risk, to be lost sooner."""
    others: list[FloatArray | BoolArray] = []
    if age is not None and not (unknown := np.isnan(age)).all():
        centred = np.where(unknown, 0, age - age[~unknown].mean())
        others += [centred, np.abs(centred), *([unknown] if unknown.any() else [])]
    if reentry is not None:
        others.append(reentry)
    # Filled in place, since this runs in every study and a fresh array costs more than its arithmetic.
    count = len(predictions)
    design = np.empty((count + 1 + len(others), len(predictions[0][0])))
    distance = design[count]
    for row, (values, kind) in zip(design, predictions, strict=False):
        if kind == "score":
            row[:] = values
        else:
            np.clip(values, LEAST_RISK, 1 - LEAST_RISK, out=row)
            row /= np.subtract(1, row, out=distance)
            np.log(row, out=row)
        row -= row.mean()
    np.abs(np.sum(design[:count], axis=0, out=distance), out=distance)
    for row, term in zip(design[count:], [distance, *others], strict=True):
        np.subtract(term, term.mean(), out=row)
    varies = [np.ptp(row) > 1e-9 for row in design]
    return design if all(varies) else design[varies]


def _principal_components(covariance: FloatArray) -> FloatArray:
    """Columns of loadings, for the leading components of the standardised terms, each with variance 1."""
    scale = np.sqrt(np.diag(covariance))
    scale[scale == 0] = 1
    variances, loadings = np.linalg.eigh(covariance / np.outer(scale, scale))
    kept = np.flatnonzero(variances > 1e-6)[-MOST_COMPONENTS:]
    components: FloatArray = loadings[:, kept] / np.sqrt(variances[kept]) / scale[:, None]
    return components


def _cumulative_hazard(follow_up: FollowUp, ratio: FloatArray | None) -> FloatArray:
    """Breslow's hazard of censoring to each row's exit, given each row's hazard ratio if they differ."""
    early = int(follow_up.key.searchsorted(LATE))
    key, weight = follow_up.key[:early], follow_up.weight
    exposure = weight.copy() if ratio is None else weight * ratio
    at_risk, steps = exposure[:early], weight[:early] * follow_up.censored[:early]
    np.cumsum(at_risk[::-1], out=at_risk[::-1])
    at_risk += exposure[early:].sum()
    # Tied rows share the risk set of the first of them, which takes their steps too.
    tied = np.flatnonzero(key[1:] == key[:-1]) + 1
    np.add.at(steps, np.maximum.accumulate(np.where(np.diff(tied, prepend=-1) > 1, tied - 1, 0)), steps[tied])
    steps[tied] = 0
    steps /= at_risk
    np.cumsum(steps, out=exposure[:early])
    exposure[early:] = exposure[early - 1]
    if ratio is not None:
        exposure *= ratio
    return exposure


def _linear_predictor(follow_up: FollowUp, design: FloatArray, components: FloatArray) -> FloatArray:
    """A few steps of Newton's method. Only the order of people matters, so it need not converge."""
    coefficients, predictor = np.zeros(len(design)), np.zeros(len(follow_up))
    hazard = _cumulative_hazard(follow_up, None)
    for _ in range(MOST_STEPS):
        expected = follow_up.weight * hazard
        score = components.T @ np.einsum("ki,i->k", design, follow_up.weight * follow_up.censored - expected)
        sums, total = np.einsum("ki,i->k", design, expected), expected.sum()
        information = cross_products(design, expected) - np.outer(sums, sums) / total
        step = np.linalg.lstsq(components.T @ information @ components, score)[0]
        change = combine(components @ step, design)
        share = LONGEST_STEP / max(change.max(), -change.min(), LONGEST_STEP)
        coefficients += share * components @ step
        if step @ score < CONVERGED**2 * total:
            break
        predictor += share * change
        hazard = _cumulative_hazard(follow_up, np.exp(predictor))
    # Summed term by term, so that people who are alike stay exactly tied.
    predictor[:] = 0
    for coefficient, term in zip(coefficients, design, strict=True):
        predictor += coefficient * term
    return predictor
