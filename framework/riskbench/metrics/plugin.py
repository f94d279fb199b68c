"""Registers the built-in metrics."""

from __future__ import annotations

from typing import TYPE_CHECKING

from riskbench.hookspecs import hookimpl

if TYPE_CHECKING:
    from riskbench.metric import Metric


@hookimpl
def riskbench_metrics() -> list[Metric]:
    from riskbench.metrics import (
        auc,
        brier,
        calibration,
        concordance,
        observed,
        pseudo,
        reclassification,
        smooth,
        thresholds,
    )

    families = (observed, calibration, pseudo, smooth, auc, concordance, brier, reclassification, thresholds)
    return [metric for family in families for metric in family.METRICS]
