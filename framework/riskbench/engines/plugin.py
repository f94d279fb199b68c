"""Registers the built-in engines."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from riskbench.hookspecs import hookimpl

if TYPE_CHECKING:
    from riskbench.model import Model


@hookimpl
def riskbench_engines() -> list[type[Model[Any]]]:
    from riskbench.engines.local_rates import LocalRatesModel
    from riskbench.engines.recalibrated import RecalibratedModel
    from riskbench.engines.regression import CoxModel, LogisticModel
    from riskbench.engines.relative_risk import RelativeRiskModel

    return [LogisticModel, CoxModel, RelativeRiskModel, RecalibratedModel, LocalRatesModel]
