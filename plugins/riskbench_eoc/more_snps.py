"""Clyde's Figure 1: how many more SNPs of one frequency and effect would raise the AUC to a target."""

import math
from collections.abc import Mapping
from functools import partial

import numpy as np
from attrs import frozen

from riskbench import InputError
from riskbench.toolkit import BoolArray, FloatArray, IntArray, binary_auc, binary_roc, run_all

MAX_SNPS = 5000


@frozen(eq=False)
class MoreSnps:
    auc: float
    """Before any SNP is added."""
    counts: IntArray
    """How many SNPs each repeat needed."""
    roc: Mapping[str, FloatArray]
    target_roc: Mapping[str, FloatArray]
    """That of the first repeat, once it reached the target."""

    @property
    def mean(self) -> float:
        return float(self.counts.mean())

    @property
    def interval(self) -> tuple[float, float]:
        """The middle 95% of the counts."""
        low, high = np.quantile(self.counts, [0.025, 0.975], method="nearest")
        return float(low), float(high)


def more_snps(
    log_odds: FloatArray,
    case: BoolArray,
    *,
    target: float = 0.75,
    frequency: float = 0.2,
    log_odds_ratio: float = 0.15,
    weight: FloatArray | None = None,
    strata: IntArray | None = None,
    repeats: int = 100,
    seed: int = 1,
    fewest: int = 5,
) -> MoreSnps:
    """Add independent SNPs to the log odds one at a time, until the AUC reaches the target.

    `frequency` is the allele's among controls. Each repeat draws new genotypes for the same women.
    No step of an ROC curve holds fewer cases than `fewest`.
    """
    if not (0.5 < target < 1 and 0 < frequency < 1 and 0 < abs(log_odds_ratio) <= 10 and repeats > 0):
        raise InputError(
            "expected a target between 0.5 and 1, a frequency between 0 and 1, "
            "a log odds ratio from -10 to 10 that is not 0, and at least one repeat"
        )
    log_odds, case = np.asarray(log_odds, dtype=float), np.asarray(case, dtype=bool)
    if not np.isfinite(log_odds).all() or math.isnan(auc := binary_auc(log_odds, case, weight, strata)):
        raise InputError("an AUC needs finite log odds, and a case and a control in the same stratum")
    tilted = frequency * math.exp(log_odds_ratio)
    frequencies = np.where(case, tilted / (1 - frequency + tilted), frequency)
    simulation = _Simulation(log_odds, case, weight, strata, frequencies, log_odds_ratio, target)
    seeds = np.random.SeedSequence(seed).spawn(repeats)
    counts = run_all(partial(_count, simulation), seeds, label="Adding SNPs")
    return MoreSnps(
        auc,
        np.array(counts),
        binary_roc(log_odds, case, weight, strata, fewest=fewest),
        binary_roc(simulation.add_snps(seeds[0])[1], case, weight, strata, fewest=fewest),
    )


@frozen(eq=False)
class _Simulation:
    log_odds: FloatArray
    case: BoolArray
    weight: FloatArray | None
    strata: IntArray | None
    frequencies: FloatArray
    effect: float
    target: float

    def add_snps(self, seed: np.random.SeedSequence) -> tuple[int, FloatArray]:
        """How many SNPs reached the target, and the log odds with them."""
        random, log_odds = np.random.default_rng(seed), self.log_odds
        for count in range(MAX_SNPS + 1):
            if binary_auc(log_odds, self.case, self.weight, self.strata) >= self.target:
                return count, log_odds
            alleles = (random.random((2, len(log_odds))) < self.frequencies).sum(axis=0)
            log_odds = log_odds + self.effect * alleles
        raise InputError(f"{MAX_SNPS:,} such SNPs do not reach the target; lower it, or raise their effect")


def _count(simulation: _Simulation, seed: np.random.SeedSequence) -> int:
    return simulation.add_snps(seed)[0]
