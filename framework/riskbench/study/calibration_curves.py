"""Observed against predicted risk: in groups, and along the smooth curve."""

import math

import numpy as np
from numpy.typing import ArrayLike

from riskbench.columns import FloatArray, IntArray
from riskbench.metrics.arithmetic import dot, rows_by_code
from riskbench.metrics.logistic import Interior, expit, fit_logistic
from riskbench.metrics.observed import expected, observed
from riskbench.metrics.quantiles import quantiles
from riskbench.metrics.regression import combine
from riskbench.metrics.sample import Sample
from riskbench.metrics.smooth import smooth
from riskbench.metrics.thresholds import NOISE, category
from riskbench.study.curves import RiskGroups
from riskbench.study.inference import jackknife_error, share_interval, summed

SMOOTH_POINTS = 100


def grouped_calibration(
    sample: Sample, cluster: IntArray | None, groups: RiskGroups, z: float
) -> dict[str, ArrayLike]:
    cuts = _cuts(sample, groups)
    edges = [0.0, *cuts, 1.0]
    records = []
    for number, (code, rows) in enumerate(rows_by_code(category(sample.risk, cuts)), start=1):
        group = sample.within(follow_up := sample.follow_up.subset(rows))
        families = None if cluster is None else cluster[follow_up.rows]
        mean = expected(group)
        reach = z * jackknife_error(mean, families)
        risk = lower = upper = math.nan
        if follow_up.complete:
            seen, known = observed(group), len(rows) - int(follow_up.censored.sum())
            risk = min(seen.estimate, 1)
            lower, upper = share_interval(risk, jackknife_error(seen, families), known, z)
        records.append(
            {
                "group": number,
                "risk_from": edges[code],
                "risk_to": edges[code + 1],
                "n": len(rows),
                "events": follow_up.events,
                "expected": mean.estimate,
                "expected_lower": max(mean.estimate - reach, 0.0),
                "expected_upper": min(mean.estimate + reach, 1.0),
                "observed": risk,
                "lower": lower,
                "upper": upper,
            }
        )
    return {column: [record[column] for record in records] for column in records[0]}


def _cuts(sample: Sample, groups: RiskGroups) -> FloatArray:
    if groups.cuts:
        return np.array(groups.cuts)
    if groups.width:
        return np.round(np.arange(1, math.ceil(1 / groups.width - 1e-9)) * groups.width, 12)
    found = quantiles(sample.risk, sample.weight, np.linspace(0, 1, (groups.quantiles or 10) + 1))
    # A tie that fills a whole group ends it too, or it would swallow the risks above.
    ties = found[1:][found[1:] == found[:-1]]
    return np.union1d(found[1:-1], np.minimum(ties * (1 + 4 * NOISE) + 1e-300, 1))


def smooth_calibration(sample: Sample, cluster: IntArray | None, z: float) -> dict[str, ArrayLike]:
    curve, interior = sample.shared(smooth), Interior.of(sample)
    fit = fit_logistic(sample, interior, curve.basis)
    units = [summed(sample.influence(interior.spread(fit.terms(k))), cluster) for k in range(len(fit.design))]
    covariance = np.array([[dot(left, right) for right in units] for left in units])
    log_odds = np.linspace(curve.ends[0], curve.ends[1], SMOOTH_POINTS)
    design = curve.basis(log_odds)
    centre = combine(fit.coefficients, design)
    reach = z * np.sqrt(np.einsum("ji,jk,ki->i", design, covariance, design)) if len(units[0]) > 1 else np.nan
    return {
        "risk": expit(log_odds),
        "observed": expit(centre),
        "lower": expit(centre - reach),
        "upper": expit(centre + reach),
    }
