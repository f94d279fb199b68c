"""Rubin's rules for the results of multiply imputed data."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from riskbench.metric import Metric, joined
from riskbench.study.inference import NAMING_COLUMNS, RESULT_COLUMNS, Scale


def pool(tables: Sequence[pd.DataFrame], metrics: Iterable[Metric], confidence: float = 0.95) -> pd.DataFrame:
    """One results table from one per imputation, each row pooled on its metric's scale."""
    if len(tables) == 1:
        return tables[0]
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
    from scipy.special import stdtr, stdtrit

    estimates = scale.to(np.array([row["estimate"] for row in rows]))
    notes = [row["note"] for row in rows]
    estimate = se = math.nan
    freedom = math.inf
    if (defined := int(np.isfinite(estimates).sum())) == count:
        between = (1 + 1 / count) * float(estimates.var(ddof=1))
        total = between + float(np.mean([row["se"] ** 2 for row in rows]))
        estimate, se = scale.back(float(estimates.mean())), math.sqrt(total)
        if between > 1e-12 * total:
            freedom = (count - 1) * (total / between) ** 2
    elif defined:
        notes.append(f"undefined in {count - defined} of {count} imputations")
    quantile = float(stdtrit(freedom, 0.5 + confidence / 2))
    numbers = scale.columns(estimate, se, quantile, lambda t: 2 * float(stdtr(freedom, -t)))
    counts = {column: round(np.mean([row[column] for row in rows])) for column in ("n", "events")}
    return {**rows[0], **numbers, **counts, "note": joined(*notes)}
