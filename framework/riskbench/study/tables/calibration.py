"""Observed against predicted risk: in groups, and along the smooth curve."""

import math

import numpy as np
from numpy.typing import ArrayLike

from riskbench.columns import FloatArray, IntArray
from riskbench.metrics.observed import expected, observed
from riskbench.metrics.smooth import smooth
from riskbench.metrics.thresholds import NOISE, category
from riskbench.sample import Sample
from riskbench.stats.arithmetic import rows_by_code
from riskbench.stats.intervals import t_quantile
from riskbench.stats.links import expit
from riskbench.stats.quantiles import quantiles
from riskbench.stats.regression.newton import combine
from riskbench.stats.statistic import Statistic
from riskbench.stats.uncertainty import Clusters, covariance_of, uncertainty
from riskbench.study.inference import Scale
from riskbench.study.settings import RiskGroups

SMOOTH_POINTS = 100


def grouped_calibration(
    sample: Sample, cluster: IntArray | None, cuts: FloatArray, confidence: float
) -> dict[str, ArrayLike]:
    edges = [0.0, *cuts, 1.0]
    records = []
    for number, (code, rows) in enumerate(rows_by_code(category(sample.risk, cuts)), start=1):
        group = sample.within(follow_up := sample.follow_up.subset(rows))
        clusters = None if cluster is None else Clusters.of(cluster[follow_up.rows], follow_up.weight)
        mean = _with_interval(expected(group), clusters, confidence)
        seen = (
            _with_interval(observed(group), clusters, confidence) if follow_up.complete else (math.nan,) * 3
        )
        records.append(
            {
                "group": number,
                "risk_from": edges[code],
                "risk_to": edges[code + 1],
                "n": len(rows),
                "events": follow_up.events,
                **dict(zip(("expected", "expected_lower", "expected_upper"), mean, strict=True)),
                **dict(zip(("observed", "lower", "upper"), seen, strict=True)),
            }
        )
    return {column: [record[column] for record in records] for column in records[0]}


def _with_interval(risk: Statistic, clusters: Clusters | None, confidence: float) -> tuple[float, ...]:
    row = Scale().columns(risk.estimate, uncertainty(risk, clusters), confidence)
    return row["estimate"], row["lower"], row["upper"]


def risk_cuts(sample: Sample, groups: RiskGroups) -> FloatArray:
    if groups.cuts:
        return np.array(groups.cuts)
    if groups.width:
        return np.round(np.arange(1, math.ceil(1 / groups.width - 1e-9)) * groups.width, 12)
    found = quantiles(sample.risk, sample.weight, np.linspace(0, 1, (groups.quantiles or 10) + 1))
    # A tie that fills a whole group ends it too, or it would swallow the risks above.
    ties = found[1:][found[1:] == found[:-1]]
    return np.union1d(found[1:-1], np.minimum(ties * (1 + 4 * NOISE) + 1e-300, 1))


def smooth_calibration(sample: Sample, cluster: IntArray | None, confidence: float) -> dict[str, ArrayLike]:
    curve = sample.shared(smooth)
    clusters = None if cluster is None else Clusters.of(cluster, sample.weight)
    covariance, freedom = covariance_of(curve.influences, clusters)
    log_odds = np.linspace(curve.ends[0], curve.ends[1], SMOOTH_POINTS)
    design = curve.basis(log_odds)
    centre = combine(curve.coefficients, design)
    margin = t_quantile(confidence, freedom) * np.sqrt(np.einsum("ji,jk,ki->i", design, covariance, design))
    return {
        "risk": expit(log_odds),
        "observed": expit(centre),
        "lower": expit(centre - margin),
        "upper": expit(centre + margin),
    }
