"""Logistic regression of the outcome on a function of the log odds of risk, with IPCW."""

from collections.abc import Callable
from contextlib import suppress
from typing import Self

import numpy as np
from attrs import frozen

from riskbench.columns import BoolArray, FloatArray
from riskbench.sample import Sample
from riskbench.stats.links import logit
from riskbench.stats.regression.logistic import Binomial
from riskbench.stats.regression.newton import Minimum, minimise
from riskbench.stats.statistic import Undefined

BINS = 4096


@frozen(eq=False)
class Interior:
    """The risks strictly between 0 and 1, which alone can be put on the scale of a regression."""

    rows: BoolArray | slice
    risk: FloatArray
    note: str = ""

    @classmethod
    def of(cls, sample: Sample) -> Self:
        risk = sample.risk
        if risk.min() > 0 and risk.max() < 1:
            return cls(slice(None), risk)
        rows = (risk > 0) & (risk < 1)
        if not rows.any():
            raise Undefined("every risk is exactly 0 or 1")
        wrong = np.count_nonzero(~rows & ~sample.follow_up.censored & (sample.event != risk))
        left_out = np.count_nonzero(~rows)
        note = (
            f"leaves out {left_out:,} with a risk of exactly 0 or 1, of whom {wrong:,} had the other outcome"
        )
        return cls(rows, risk[rows], note)

    def require_spread(self) -> None:
        if np.ptp(self.risk) <= 1e-12 * self.risk[0]:
            raise Undefined("everyone has the same risk")

    def spread(self, values: FloatArray) -> FloatArray:
        """One value for every row of the sample, with 0 for those left out."""
        if isinstance(self.rows, slice):
            return values
        whole = np.zeros(len(self.rows))
        whole[self.rows] = values
        return whole


def fit_logistic(
    sample: Sample, interior: Interior, basis: Callable[[FloatArray], FloatArray], *, offset: bool = False
) -> Minimum:
    """Regress on `basis` of the log odds; with `offset`, the log odds also enter with a coefficient of 1."""
    sample.require()
    log_odds, weight = logit(interior.risk), sample.ipcw_weight[interior.rows]
    cases, design = weight * sample.event[interior.rows], basis(log_odds)
    start = np.zeros(len(design))
    if len(log_odds) > BINS:
        # A fit to narrow bins starts so near the answer that two passes over the rows finish it.
        bins = ((log_odds - log_odds.min()) * (BINS / (np.ptp(log_odds) or 1))).astype(np.intp)
        sums = np.array([np.bincount(bins, values) for values in (cases, weight, weight * log_odds)])
        bin_cases, bin_weight, moment = sums[:, sums[1] > 0]
        with suppress(Undefined):
            middle = moment / bin_weight
            start = minimise(
                Binomial(bin_cases, bin_weight), basis(middle), start, offset * middle
            ).coefficients
    return minimise(Binomial(cases, weight), design, start, log_odds if offset else 0)
