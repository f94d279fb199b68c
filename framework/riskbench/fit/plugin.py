"""Registers the built-in fitting methods."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from riskbench.hookspecs import hookimpl

if TYPE_CHECKING:
    from riskbench.fit.fitter import Fitter


@hookimpl
def riskbench_fitters() -> list[type[Fitter[Any]]]:
    from riskbench.fit.methods.regressions import Cox, Logistic
    from riskbench.fit.methods.update_rates import UpdateRates
    from riskbench.fit.methods.update_risks import UpdateIntercept, UpdateSlope

    return [Logistic, Cox, UpdateIntercept, UpdateSlope, UpdateRates]
