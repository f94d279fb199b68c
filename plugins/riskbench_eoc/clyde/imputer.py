"""Imputes each woman's missing covariates jointly, by Metropolis-Hastings.

A proposal draws her missing values in order from their conditional models. Those densities cancel from the
acceptance ratio, which leaves the likelihood of her observed covariates and her outcome.
"""

from collections.abc import Sequence

import numpy as np

from riskbench import InputError
from riskbench.toolkit import BoolArray, FloatArray, Problems
from riskbench_eoc.clyde.conditionals import Genotype, GenotypeSampler, Regression, RegressionSampler
from riskbench_eoc.clyde.matrix import Computation, DataMatrix
from riskbench_eoc.clyde.sequence import Step

_SEARCHES = 200
_JITTER = 0.02


class Imputer:
    """`values` is the completed data matrix. Use it with floating-point warnings off."""

    def __init__(self, steps: Sequence[Step], matrix: DataMatrix, random: np.random.Generator) -> None:
        self.matrix, self.random = matrix, random
        bound = [_bind(step, matrix) for step in steps]
        self.samplers = [each for each in bound if not isinstance(each, Computation)]
        self.regressions = [each for each in bound if isinstance(each, RegressionSampler)]
        self.fillers = [each for each in bound if len(each.missing) or each in self.samplers]
        self.values, self.proposal = matrix.known.copy(), matrix.known.copy()
        self.cells = np.flatnonzero(np.isnan(matrix.known))
        self.owners = self.cells % matrix.known.shape[1]
        self._likelihood: FloatArray | None = None

    def start(self, *, tune: bool) -> None:
        """Find feasible starting values. Without `tune`, the parameters must have been set."""
        for filler in self.fillers:
            if tune and not isinstance(filler, Computation):
                filler.tune(self.values)
            filler.fill(self.values, self.random)
        for search in range(_SEARCHES):
            stuck = ~np.isfinite(self._log_likelihood(self.values))
            if not stuck.any():
                break
            self.propose(jitter=_JITTER * search)
            self._accept(stuck & np.isfinite(self._log_likelihood(self.proposal)))
        self._require_possible()

    def tune(self) -> None:
        for sampler in self.regressions:
            sampler.tune(self.values)
        self._likelihood = None

    def update_parameters(self, *, adapting: bool) -> None:
        for sampler in self.samplers:
            sampler.update(self.values, self.random, adapting)
        self._likelihood = None

    def set_parameters(self, parameters: Sequence[FloatArray]) -> None:
        for sampler, own in zip(self.samplers, parameters, strict=True):
            sampler.set(own)
        self._likelihood = None

    def propose(self, jitter: float = 0.0) -> None:
        for filler in self.fillers:
            if len(filler.missing):
                filler.fill(self.proposal, self.random, jitter)

    def decide(self, outcome_log_ratio: FloatArray | float = 0.0) -> BoolArray:
        """Accept or reject each woman's proposal, given the log likelihood ratio of her outcome."""
        present = self._log_likelihood(self.values) if self._likelihood is None else self._likelihood
        proposed = self._log_likelihood(self.proposal)
        moved = proposed - present + outcome_log_ratio > -self.random.standard_exponential(len(present))
        self._accept(moved)
        self._likelihood = np.where(moved, proposed, present)
        return moved

    def _accept(self, women: BoolArray) -> None:
        cells = self.cells[women[self.owners]]
        self.values.ravel()[cells] = self.proposal.ravel()[cells]

    def _log_likelihood(self, values: FloatArray) -> FloatArray:
        total = np.zeros(values.shape[1])
        for sampler in self.regressions:
            if len(sampler.informative):
                total[sampler.informative] += sampler.log_likelihood(values)
            if len(sampler.constrained):
                total[sampler.constrained[~sampler.possible(values, sampler.constrained)]] = -np.inf
        total[self.owners[~np.isfinite(values.ravel()[self.cells])]] = -np.inf
        return total

    def _require_possible(self) -> None:
        problems = Problems()
        for sampler in self.regressions:
            model, impossible = sampler.model, ~sampler.possible(self.values)
            if impossible.any():
                zero = ", and 0 means that it does not apply" if model.optional else ""
                problems.add(
                    model.place,
                    f"for {np.count_nonzero(impossible):,} women {model.name} cannot have this distribution "
                    f"(found {self.values[sampler.row][impossible][0]:g}; the limits are {model.lower} and "
                    f"{model.upper}{zero}); "
                    "correct them, or exclude them under `include`",
                )
        problems.raise_any()
        for name, row in self.matrix.row.items():
            if count := np.count_nonzero(~np.isfinite(self.values[row])):
                raise InputError(f"{name} has no finite value for {count:,} women; change that expression")


def _bind(step: Step, matrix: DataMatrix) -> Computation | RegressionSampler | GenotypeSampler:
    if isinstance(step, Regression):
        return RegressionSampler(step, matrix)
    return GenotypeSampler(step, matrix) if isinstance(step, Genotype) else Computation(step, matrix)
