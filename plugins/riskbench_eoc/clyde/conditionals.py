"""The model of one covariate given those before it: imputation, likelihood and parameter updates."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from attrs import frozen

from riskbench.toolkit import BoolArray, FloatArray, IntArray, Place
from riskbench_eoc.clyde.families import Conditional, Density, Family, is_possible
from riskbench_eoc.clyde.matrix import DataMatrix, mean_among

# Prior standard deviations, in units of the covariate's own standard deviation where it is continuous.
INTERCEPT_PRIOR = 5.0
SLOPE_PRIOR = 2.5  # per standard deviation of the predictor
LEVEL_PRIOR = 1.0
_TARGET_ACCEPTANCE = 0.6
_DIFFERENCE_STEP = 1e-5
EVERYONE = slice(None)


@frozen(kw_only=True)
class Regression:
    """A covariate's model, naming rows of the data matrix."""

    name: str
    family: Family
    numbers: tuple[str, ...]
    categories: tuple[tuple[str, ...], ...]
    """For each, a row for every level."""
    when: str
    lower: str
    upper: str
    optional: bool
    """Whether there are women to whom it does not apply."""
    place: Place

    @property
    def predictors(self) -> tuple[str, ...]:
        return sum(self.categories, self.numbers)

    @property
    def reads(self) -> tuple[str, ...]:
        return (*self.predictors, self.when, self.lower, self.upper)


@frozen(kw_only=True)
class Genotype:
    name: str
    by: str | None
    frequency: float | None
    mass: float
    place: Place

    @property
    def reads(self) -> tuple[str, ...]:
        return (self.by,) if self.by else ()


class RegressionSampler:
    """Its parameters are the intercept, a coefficient for each predictor, and the log scale."""

    def __init__(self, model: Regression, matrix: DataMatrix) -> None:
        self.model, self.known = model, matrix.known
        self.row, self.when, self.lower, self.upper = (
            matrix.row[name] for name in (model.name, model.when, model.lower, model.upper)
        )
        self.predictors = np.array([matrix.row[name] for name in model.predictors], dtype=np.intp)
        self.incomplete = np.isnan(matrix.known[self.predictors]).any(axis=1)
        self.missing = matrix.missing(model.name)
        # The women whose observed value of this covariate is informative about a missing predictor or limit.
        self.informative = np.setdiff1d(matrix.missing(*model.reads), self.missing)
        self.constrained = matrix.missing(model.when, model.lower, model.upper)
        self.step_size = 1.0
        self.position = np.empty(0)

    def set(self, parameters: FloatArray) -> None:
        self.parameters = parameters
        fully_observed = self.known[self.predictors[~self.incomplete]]
        self.observed_eta = parameters[0] + parameters[1:-1][~self.incomplete] @ fully_observed

    def fill(self, values: FloatArray, random: np.random.Generator, jitter: float = 0.0) -> None:
        """Draw the missing values. `jitter` overdisperses counts, to find a feasible starting value."""
        conditional = self._conditional(values, self.missing)
        if jitter and not self.model.family.continuous:
            conditional = conditional._replace(
                eta=conditional.eta + random.normal(0, jitter, len(self.missing))
            )
        values[self.row][self.missing] = self.model.family.draw(conditional, random) * (
            values[self.when][self.missing] != 0
        )

    def log_likelihood(self, values: FloatArray) -> FloatArray:
        """The log likelihood of the observed value of each woman in `informative`."""
        women = self.informative
        density = self.model.family.density(values[self.row][women], self._conditional(values, women))
        return np.where(values[self.when][women] != 0, density.log, 0.0)

    def possible(self, values: FloatArray, women: IntArray | slice = EVERYONE) -> BoolArray:
        value, when, lower, upper = (
            values[row][women] for row in (self.row, self.when, self.lower, self.upper)
        )
        family = self.model.family
        possible = is_possible(family, value, lower, upper)
        if not self.model.optional:
            return possible
        # A continuous covariate is exactly 0 with probability 0, so a 0 means that it does not apply.
        possible &= ~((value == 0) & family.continuous)
        return np.where(when == 0, value == 0, possible).astype(bool)

    def tune(self, values: FloatArray) -> None:
        """Find the posterior mode by Newton's method, and scale later proposals by the information there."""
        if not self.position.size:
            self._choose_prior()
        posterior = self._posterior(values)
        for _ in range(100):
            log_posterior, gradient = posterior.at(self.position)
            eigenvalues, axes = np.linalg.eigh(posterior.information(self.position))
            self.root = axes / np.sqrt(np.maximum(np.abs(eigenvalues), 1))
            step = self.root @ (gradient @ self.root)
            if not gradient @ step > 1e-3:
                break
            trials = (self.position + step / 2**halvings for halvings in range(40))
            self.position = next(
                (each for each in trials if posterior.at(each)[0] > log_posterior), self.position
            )
        self.set(self.origin + self.basis @ self.position)

    def update(self, values: FloatArray, random: np.random.Generator, adapting: bool) -> None:
        """A preconditioned Langevin step. At a step size of 1 it is an exact draw from a Gaussian."""
        posterior, root, step_size = self._posterior(values), self.root, self.step_size
        noise = np.sqrt(step_size * (2 - step_size))
        log_posterior, gradient = posterior.at(self.position)
        forward = random.standard_normal(len(root))
        move = step_size * gradient @ root + noise * forward
        proposal = self.position + root @ move
        new_log_posterior, new_gradient = posterior.at(proposal)
        backward = (move + step_size * new_gradient @ root) / noise
        log_ratio = new_log_posterior - log_posterior + (forward @ forward - backward @ backward) / 2
        acceptance = float(np.exp(np.minimum(log_ratio, 0))) if np.isfinite(log_ratio) else 0.0
        if random.random() < acceptance:
            self.position = proposal
            self.set(self.origin + self.basis @ proposal)
        if adapting:
            self.step_size = min(1.0, step_size * np.exp(0.5 * (acceptance - _TARGET_ACCEPTANCE)))

    def _conditional(self, values: FloatArray, women: IntArray) -> Conditional:
        eta = self.observed_eta[women]
        coefficients = self.parameters[1:-1][self.incomplete]
        for row, coefficient in zip(self.predictors[self.incomplete], coefficients, strict=True):
            eta += coefficient * values[row][women]
        return Conditional(eta, self.parameters[-1], values[self.lower][women], values[self.upper][women])

    def _usable(self, values: FloatArray) -> IntArray:
        return np.flatnonzero((values[self.when] != 0) & self.possible(values) & ~np.isnan(values[self.row]))

    def _choose_prior(self) -> None:
        """Parameters are `origin + basis @ position`, where the position's prior is standard normal."""
        women = self._usable(self.known)
        observed, predictors = self.known[self.row][women], self.known[self.predictors][:, women]
        continuous = self.model.family.continuous
        if not len(women) or (continuous and not np.ptp(observed)):
            raise self.model.place.error(f"too few known values of {self.model.name} differ to fit its model")
        centre, unit = (observed.mean(), observed.std()) if continuous else (0.0, 1.0)
        known, numbers = np.isfinite(predictors), len(self.model.numbers)
        means = mean_among(predictors, known, 0)
        sds = np.sqrt(mean_among((predictors - means[:, None]) ** 2, known, 0))
        scales = np.where(sds > 1e-9, unit * LEVEL_PRIOR, 0.0)
        scales[:numbers] *= SLOPE_PRIOR / LEVEL_PRIOR / np.maximum(sds[:numbers], 1e-9)
        self.basis = np.diag([unit * INTERCEPT_PRIOR, *scales, 1.0])
        self.basis[0, 1:-1] = -scales * means
        # A level with no known value, such as a site that never asked, gets the mean of the others. With an
        # effect of its own it would rest on imputed values alone, and the chain would mix slowly.
        ends = np.cumsum([1 + numbers, *map(len, self.model.categories)])
        for start, end in pairwise(ends):
            shares = means[start - 1 : end - 1]
            self.basis[start:end][shares == 0] = shares @ self.basis[start:end]
        self.origin = np.array([centre, *np.zeros(len(scales)), np.log(unit)])
        self.position = np.zeros(len(self.origin))

    def _posterior(self, values: FloatArray) -> "_Posterior":
        women = self._usable(values)
        value, lower, upper = (values[row][women] for row in (self.row, self.lower, self.upper))
        return _Posterior(
            values[self.predictors],
            women,
            self.origin,
            self.basis,
            lambda eta, log_scale: self.model.family.density(
                value, Conditional(eta, log_scale, lower, upper)
            ),
        )


@frozen(eq=False)
class _Posterior:
    """A regression's log posterior, as a function of its position."""

    predictors: FloatArray
    women: IntArray
    origin: FloatArray
    basis: FloatArray
    density: Callable[[FloatArray, float], Density]

    def at(self, position: FloatArray) -> tuple[float, FloatArray]:
        """The log posterior and its gradient."""
        density = self.density(*self._conditional(position))
        gradient = self._gradient(density.d_eta, density.d_log_scale)
        return float(density.log.sum() - position @ position / 2), gradient @ self.basis - position

    def information(self, position: FloatArray) -> FloatArray:
        """The observed information (minus the Hessian), by finite differences of the gradient."""
        eta, log_scale = self._conditional(position)
        eta_step = _DIFFERENCE_STEP * float(np.exp(self.origin[-1]))
        here, shifted = self.density(eta, log_scale), self.density(eta + eta_step, log_scale)
        widened = self.density(eta, log_scale + _DIFFERENCE_STEP)
        design = np.vstack([np.ones(len(eta)), self.predictors[:, self.women]])
        information = np.empty_like(self.basis)
        information[:-1, :-1] = design * ((here.d_eta - shifted.d_eta) / eta_step) @ design.T
        information[-1] = information[:, -1] = (
            self._gradient(here.d_eta - widened.d_eta, here.d_log_scale - widened.d_log_scale)
            / _DIFFERENCE_STEP
        )
        return self.basis.T @ information @ self.basis + np.eye(len(position))

    def _conditional(self, position: FloatArray) -> tuple[FloatArray, float]:
        parameters = self.origin + self.basis @ position
        return parameters[0] + (parameters[1:-1] @ self.predictors)[self.women], parameters[-1]

    def _gradient(self, d_eta: FloatArray, d_log_scale: FloatArray | float) -> FloatArray:
        padded = np.zeros(self.predictors.shape[1])
        padded[self.women] = d_eta
        return np.array([d_eta.sum(), *self.predictors @ padded, np.sum(d_log_scale)])


class GenotypeSampler:
    """Its parameters are the shares with 0, 1 and 2 minor alleles at each level of one category."""

    def __init__(self, model: Genotype, matrix: DataMatrix) -> None:
        self.model, self.known = model, matrix.known
        self.row, self.missing = matrix.row[model.name], matrix.missing(model.name)
        by = matrix.known[matrix.row[model.by]] if model.by else np.zeros(matrix.known.shape[1])
        self.first_cell = 3 * by.astype(np.intp)
        self.cells = 3 * len(matrix.levels[model.by]) if model.by else 3

    def set(self, parameters: FloatArray) -> None:
        self.parameters = parameters
        cells = self.first_cell[self.missing]
        self.limits: Sequence[FloatArray] = parameters[cells], 1 - parameters[cells + 2]

    def fill(self, values: FloatArray, random: np.random.Generator, jitter: float = 0.0) -> None:
        uniform = random.random(len(self.missing))
        values[self.row][self.missing] = 1.0 * (uniform > self.limits[0]) + (uniform > self.limits[1])

    def tune(self, values: FloatArray) -> None:
        known = np.delete(self.known[self.row], self.missing)
        minor = self.model.frequency or (known.sum() + 1) / (2 * len(known) + 2)
        self.prior = self.model.mass * np.array([(1 - minor) ** 2, 2 * minor * (1 - minor), minor**2])
        self._set_shares(np.tile(self.prior, (self.cells // 3, 1)))

    def update(self, values: FloatArray, random: np.random.Generator, adapting: bool) -> None:
        counts = np.bincount(
            self.first_cell + np.rint(values[self.row]).astype(np.intp), minlength=self.cells
        )
        self._set_shares(random.standard_gamma(self.prior + counts.reshape(-1, 3)))

    def _set_shares(self, amounts: FloatArray) -> None:
        self.set((amounts / amounts.sum(axis=1, keepdims=True)).ravel())
