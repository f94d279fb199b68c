"""Registers the built-in fitting methods, and the engines of the specs that updating writes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from riskbench.hookspecs import hookimpl

if TYPE_CHECKING:
    from riskbench.fit.fitter import Fitter
    from riskbench.model import Model


@hookimpl
def riskbench_fitters() -> list[type[Fitter[Any]]]:
    from riskbench.fit.regressions import Cox, Logistic
    from riskbench.fit.update_rates import UpdateRates
    from riskbench.fit.update_risks import UpdateIntercept, UpdateSlope

    return [Logistic, Cox, UpdateIntercept, UpdateSlope, UpdateRates]


@hookimpl
def riskbench_engines() -> list[type[Model[Any]]]:
    from riskbench.fit.local_rates import LocalRatesModel
    from riskbench.fit.recalibrated import RecalibratedModel

    return [RecalibratedModel, LocalRatesModel]
