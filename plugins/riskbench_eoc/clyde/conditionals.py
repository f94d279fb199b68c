"""One covariate given those before it: draws of its gaps, its likelihood, and updates of its parameters."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from attrs import frozen

from riskbench.toolkit import BoolArray, FloatArray, IntArray, Place
from riskbench_eoc.clyde.families import Density, Family, Law, is_possible
from riskbench_eoc.clyde.sheet import Sheet, mean_among

# Prior standard deviations, in units of the covariate's own spread where it is continuous.
INTERCEPT_PRIOR = 5.0
SLOPE_PRIOR = 2.5  # per standard deviation of the predictor
LEVEL_PRIOR = 1.0
_ACCEPTANCE = 0.6
_NUDGE = 1e-5
EVERYONE = slice(None)


@frozen(kw_only=True)
class Regression:
    """A covariate's model, naming rows of the sheet."""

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

    def __init__(self, model: Regression, sheet: Sheet) -> None:
        self.model, self.known = model, sheet.known
        self.row, self.when, self.lower, self.upper = (
            sheet.row[name] for name in (model.name, model.when, model.lower, model.upper)
        )
        self.predictors = np.array([sheet.row[name] for name in model.predictors], dtype=np.intp)
        self.moving = np.isnan(sheet.known[self.predictors]).any(axis=1)
        self.gaps = sheet.gaps(model.name)
        # The women whose known value of this covariate says something about their gaps in others.
        self.witnesses = np.setdiff1d(sheet.gaps(*model.reads), self.gaps)
        self.constrained = sheet.gaps(model.when, model.lower, model.upper)
        self.boldness = 1.0
        self.position = np.empty(0)

    def set(self, parameters: FloatArray) -> None:
        self.parameters = parameters
        steady = self.known[self.predictors[~self.moving]]
        self.steady_eta = parameters[0] + parameters[1:-1][~self.moving] @ steady

    def fill(self, values: FloatArray, random: np.random.Generator, jolt: float = 0.0) -> None:
        """A `jolt` scatters counts, in search of rare values that agree with what is known."""
        law = self._law(values, self.gaps)
        if jolt and not self.model.family.continuous:
            law = law._replace(eta=law.eta + random.normal(0, jolt, len(self.gaps)))
        values[self.row][self.gaps] = self.model.family.draw(law, random) * (
            values[self.when][self.gaps] != 0
        )

    def log_likelihood(self, values: FloatArray) -> FloatArray:
        """That of each witness's known value."""
        women = self.witnesses
        density = self.model.family.density(values[self.row][women], self._law(values, women))
        return np.where(values[self.when][women] != 0, density.log, 0.0)

    def possible(self, values: FloatArray, women: IntArray | slice = EVERYONE) -> BoolArray:
        value, when, lower, upper = (
            values[row][women] for row in (self.row, self.when, self.lower, self.upper)
        )
        family = self.model.family
        possible = is_possible(family, value, lower, upper)
        if not self.model.optional:
            return possible
        # A density at 0 cannot compete with the certainty of 0 where the covariate does not apply.
        possible &= ~((value == 0) & family.continuous)
        return np.where(when == 0, value == 0, possible).astype(bool)

    def tune(self, values: FloatArray) -> None:
        """Move to the mode given the women who have a value, and shape later proposals to its curvature."""
        if not self.position.size:
            self._choose_prior()
        posterior = self._posterior(values)
        for _ in range(100):
            height, gradient = posterior.at(self.position)
            eigenvalues, axes = np.linalg.eigh(posterior.curvature(self.position))
            self.root = axes / np.sqrt(np.maximum(np.abs(eigenvalues), 1))
            step = self.root @ (gradient @ self.root)
            if not gradient @ step > 1e-3:
                break
            trials = (self.position + step / 2**halvings for halvings in range(40))
            self.position = next((each for each in trials if posterior.at(each)[0] > height), self.position)
        self.set(self.origin + self.basis @ self.position)

    def update(self, values: FloatArray, random: np.random.Generator, adapting: bool) -> None:
        """A Metropolis-Hastings step towards the mode, which at full boldness is exact for a Gaussian."""
        posterior, root, pull = self._posterior(values), self.root, self.boldness
        noise = np.sqrt(pull * (2 - pull))
        height, gradient = posterior.at(self.position)
        forward = random.standard_normal(len(root))
        move = pull * gradient @ root + noise * forward
        proposal = self.position + root @ move
        new_height, new_gradient = posterior.at(proposal)
        backward = (move + pull * new_gradient @ root) / noise
        log_ratio = new_height - height + (forward @ forward - backward @ backward) / 2
        chance = float(np.exp(np.minimum(log_ratio, 0))) if np.isfinite(log_ratio) else 0.0
        if random.random() < chance:
            self.position = proposal
            self.set(self.origin + self.basis @ proposal)
        if adapting:
            self.boldness = min(1.0, pull * np.exp(0.5 * (chance - _ACCEPTANCE)))

    def _law(self, values: FloatArray, women: IntArray) -> Law:
        eta = self.steady_eta[women]
        for row, slope in zip(self.predictors[self.moving], self.parameters[1:-1][self.moving], strict=True):
            eta += slope * values[row][women]
        return Law(eta, self.parameters[-1], values[self.lower][women], values[self.upper][women])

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
        spreads = np.sqrt(mean_among((predictors - means[:, None]) ** 2, known, 0))
        scales = np.where(spreads > 1e-9, unit * LEVEL_PRIOR, 0.0)
        scales[:numbers] *= SLOPE_PRIOR / LEVEL_PRIOR / np.maximum(spreads[:numbers], 1e-9)
        self.basis = np.diag([unit * INTERCEPT_PRIOR, *scales, 1.0])
        self.basis[0, 1:-1] = -scales * means
        # A level with no known value, such as a site that never asked, gets the mean of the others. With an
        # effect of its own it would rest on sampled values alone, and crawl.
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
            lambda eta, log_scale: self.model.family.density(value, Law(eta, log_scale, lower, upper)),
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
        """The height and the gradient."""
        density = self.density(*self._law(position))
        gradient = self._summed(density.by_eta, density.by_log_scale)
        return float(density.log.sum() - position @ position / 2), gradient @ self.basis - position

    def curvature(self, position: FloatArray) -> FloatArray:
        """Minus the second derivatives, from differences of the first."""
        eta, log_scale = self._law(position)
        nudge = _NUDGE * float(np.exp(self.origin[-1]))
        here, shifted = self.density(eta, log_scale), self.density(eta + nudge, log_scale)
        widened = self.density(eta, log_scale + _NUDGE)
        design = np.vstack([np.ones(len(eta)), self.predictors[:, self.women]])
        curvature = np.empty_like(self.basis)
        curvature[:-1, :-1] = design * ((here.by_eta - shifted.by_eta) / nudge) @ design.T
        curvature[-1] = curvature[:, -1] = (
            self._summed(here.by_eta - widened.by_eta, here.by_log_scale - widened.by_log_scale) / _NUDGE
        )
        return self.basis.T @ curvature @ self.basis + np.eye(len(position))

    def _law(self, position: FloatArray) -> tuple[FloatArray, float]:
        parameters = self.origin + self.basis @ position
        return parameters[0] + (parameters[1:-1] @ self.predictors)[self.women], parameters[-1]

    def _summed(self, by_eta: FloatArray, by_log_scale: FloatArray | float) -> FloatArray:
        spread_out = np.zeros(self.predictors.shape[1])
        spread_out[self.women] = by_eta
        return np.array([by_eta.sum(), *self.predictors @ spread_out, np.sum(by_log_scale)])


class GenotypeSampler:
    """Its parameters are the shares with 0, 1 and 2 minor alleles at each level of one category."""

    def __init__(self, model: Genotype, sheet: Sheet) -> None:
        self.model, self.known = model, sheet.known
        self.row, self.gaps = sheet.row[model.name], sheet.gaps(model.name)
        by = sheet.known[sheet.row[model.by]] if model.by else np.zeros(sheet.known.shape[1])
        self.first_cell = 3 * by.astype(np.intp)
        self.cells = 3 * len(sheet.levels[model.by]) if model.by else 3

    def set(self, parameters: FloatArray) -> None:
        self.parameters = parameters
        cells = self.first_cell[self.gaps]
        self.limits: Sequence[FloatArray] = parameters[cells], 1 - parameters[cells + 2]

    def fill(self, values: FloatArray, random: np.random.Generator, jolt: float = 0.0) -> None:
        uniform = random.random(len(self.gaps))
        values[self.row][self.gaps] = 1.0 * (uniform > self.limits[0]) + (uniform > self.limits[1])

    def tune(self, values: FloatArray) -> None:
        known = np.delete(self.known[self.row], self.gaps)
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
