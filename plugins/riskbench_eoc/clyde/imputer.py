"""Samples every woman's gaps together, by Metropolis-Hastings.

A proposal draws all her gaps in order from their conditional models. Those densities cancel from the
acceptance ratio, which leaves the likelihood of what is known of her: other covariates, and her outcome.
"""

from collections.abc import Sequence

import numpy as np

from riskbench import InputError
from riskbench.toolkit import BoolArray, FloatArray, Problems
from riskbench_eoc.clyde.conditionals import Genotype, GenotypeSampler, Regression, RegressionSampler
from riskbench_eoc.clyde.sequence import Step
from riskbench_eoc.clyde.sheet import Computation, Sheet

_SEARCHES = 200
_JOLT = 0.02


class Imputer:
    """`values` is the sheet with its gaps filled. Use it with floating-point warnings off."""

    def __init__(self, steps: Sequence[Step], sheet: Sheet, random: np.random.Generator) -> None:
        self.sheet, self.random = sheet, random
        bound = [_bind(step, sheet) for step in steps]
        self.samplers = [each for each in bound if not isinstance(each, Computation)]
        self.regressions = [each for each in bound if isinstance(each, RegressionSampler)]
        self.fillers = [each for each in bound if len(each.gaps) or each in self.samplers]
        self.values, self.proposal = sheet.known.copy(), sheet.known.copy()
        self.cells = np.flatnonzero(np.isnan(sheet.known))
        self.owners = self.cells % sheet.known.shape[1]
        self._likelihood: FloatArray | None = None

    def start(self, *, tune: bool) -> None:
        """Find values that agree with what is known. Without `tune`, the parameters must have been set."""
        for filler in self.fillers:
            if tune and not isinstance(filler, Computation):
                filler.tune(self.values)
            filler.fill(self.values, self.random)
        for search in range(_SEARCHES):
            stuck = ~np.isfinite(self._log_likelihood(self.values))
            if not stuck.any():
                break
            self.propose(jolt=_JOLT * search)
            self._accept(stuck & np.isfinite(self._log_likelihood(self.proposal)))
        self._refuse_the_impossible()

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

    def propose(self, jolt: float = 0.0) -> None:
        for filler in self.fillers:
            if len(filler.gaps):
                filler.fill(self.proposal, self.random, jolt)

    def decide(self, outcome_log_ratio: FloatArray | float = 0.0) -> BoolArray:
        """Accept or refuse each woman's proposal, given the log likelihood ratio of her outcome."""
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
            if len(sampler.witnesses):
                total[sampler.witnesses] += sampler.log_likelihood(values)
            if len(sampler.constrained):
                total[sampler.constrained[~sampler.possible(values, sampler.constrained)]] = -np.inf
        total[self.owners[~np.isfinite(values.ravel()[self.cells])]] = -np.inf
        return total

    def _refuse_the_impossible(self) -> None:
        problems = Problems()
        for sampler in self.regressions:
            model, impossible = sampler.model, ~sampler.possible(self.values)
            if impossible.any():
                problems.add(
                    model.place,
                    f"for {np.count_nonzero(impossible):,} women {model.name} cannot have this distribution "
                    f"(found {self.values[sampler.row][impossible][0]:g}; the limits are {model.lower} and "
                    f"{model.upper}{', and 0 means that it does not apply' * model.optional}); "
                    "correct them, or leave them out under `include`",
                )
        problems.raise_any()
        for name, row in self.sheet.row.items():
            if count := np.count_nonzero(~np.isfinite(self.values[row])):
                raise InputError(f"{name} has no finite value for {count:,} women; change that expression")


def _bind(step: Step, sheet: Sheet) -> Computation | RegressionSampler | GenotypeSampler:
    if isinstance(step, Regression):
        return RegressionSampler(step, sheet)
    return GenotypeSampler(step, sheet) if isinstance(step, Genotype) else Computation(step, sheet)
