"""Rubin's rules for the results of multiply imputed data."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from riskbench.metric import Metric
from riskbench.stats.statistic import joined
from riskbench.stats.uncertainty import Uncertainty
from riskbench.study.inference import NAMING_COLUMNS, RESULT_COLUMNS, Scale


def pool(tables: Sequence[pd.DataFrame], metrics: Iterable[Metric], confidence: float = 0.95) -> pd.DataFrame:
    """One results table from each imputation's `estimates`, pooled on each metric's scale."""
    by_name = {metric.name: metric for metric in metrics}
    alike = defaultdict(list)
    for table in tables:
        for row in table.to_dict("records"):
            alike[tuple(str(row[column]) for column in NAMING_COLUMNS)].append(row)
    pooled = [
        _pooled(
            rows, len(tables), Scale.of(by_name[rows[0]["metric"]], bool(rows[0]["reference"])), confidence
        )
        for rows in alike.values()
    ]
    return pd.DataFrame(pooled, columns=RESULT_COLUMNS)


def _pooled(rows: list[dict[Any, Any]], count: int, scale: Scale, confidence: float) -> dict[str, object]:
    estimates = scale.to(np.array([row["estimate"] for row in rows]))
    notes = [row["note"] for row in rows]
    estimate, error = math.nan, Uncertainty()
    if (defined := int(np.isfinite(estimates).sum())) == count:
        estimate = scale.back(float(estimates.mean()))
        error = _uncertainty(rows, (1 + 1 / count) * float(estimates.var(ddof=1)))
    elif defined:
        notes.append(f"undefined in {count - defined} of {count} imputations")
    numbers = scale.columns(estimate, error, confidence)
    counts = {column: round(np.mean([row[column] for row in rows])) for column in ("n", "events")}
    return {**rows[0], **numbers, **counts, "note": joined(*notes)}


def _uncertainty(rows: list[dict[Any, Any]], between: float) -> Uncertainty:
    """Satterthwaite's degrees of freedom, which are Rubin's when each data set is large."""
    se, corrected, freedom, resolution = (
        np.array([row[column] for row in rows]) for column in ("se", "corrected_se", "freedom", "resolution")
    )
    within = float(np.mean(corrected**2))
    spread = between**2 / (len(rows) - 1) + within**2 * float(np.mean(1 / freedom))
    return Uncertainty(
        math.sqrt(between + np.mean(se**2)),
        math.sqrt(between + within),
        (between + within) ** 2 / spread if spread > 0 else math.inf,
        float(resolution.mean()),
        rows[0]["by_drawing"],
    )
