"""The methods `update-intercept` and `update-slope`: logistic recalibration of any model."""

from typing import Any, ClassVar

import numpy as np
from attrs import frozen

from riskbench.censoring.age_cap import cannot_reach
from riskbench.censoring.cox_model import Covariates, in_censoring_groups
from riskbench.censoring.follow_up import followed_to
from riskbench.columns import BoolArray, Categories, FloatArray
from riskbench.engines.recalibrated import RecalibratedModel, log_odds
from riskbench.engines.wrapping import wrapped
from riskbench.errors import InputError
from riskbench.fit.fitter import Fit, FitData
from riskbench.fit.methods.updating import Updater, UpdateSettings
from riskbench.fit.terms import require_someone
from riskbench.spec.schema import TIMED, Kind
from riskbench.stats.regression.design import Design, require_events
from riskbench.stats.regression.estimates import Estimates, printed
from riskbench.stats.regression.logistic import INTERCEPT, logistic_fit
from riskbench.study.predictions import observed_kind

SLOPE = "slope"


@frozen(kw_only=True)
class RecalibrationSettings(UpdateSettings):
    horizon: float | None = None

    def __attrs_post_init__(self) -> None:
        if self.horizon is not None and self.horizon <= 0:
            raise self.place.at("horizon").error("expected years above 0")


class UpdateIntercept(Updater[RecalibrationSettings]):
    name = "update-intercept"
    settings_type = RecalibrationSettings
    fits_slope: ClassVar[bool] = False

    def fit(self, data: FitData) -> Fit:
        parent, horizon = self.model.spec, self.settings.horizon
        kind = self._kind(data)
        prediction = self.model.predict(data.inputs, [horizon or 0], kind if parent.kind in TIMED else None)
        before = log_odds(prediction.values[0], prediction.kind)
        rules = {"the parent's risk is exactly 0 or 1": np.isinf(before)}
        if horizon:
            rules |= cannot_reach(data.outcome, horizon, data.cohort.age_limited, _age(data))
        excluded = prediction.reasons.otherwise(Categories.first_of(rules, len(before)))
        require_someone(excluded)
        kept = np.flatnonzero(excluded.codes < 0)
        event, weight = _outcome_at(data[kept], horizon, before[kept])
        rows, event, weight = kept[weight > 0], event[weight > 0], weight[weight > 0]
        require_events(event, nonevents=True)

        before, strata = before[rows], prediction.strata and prediction.strata[rows]
        columns = ({SLOPE: before} if self.fits_slope else {}) | _stratum_columns(strata, event)
        design = Design(
            tuple(columns), np.array([*columns.values()], dtype=np.float64).reshape(-1, len(rows)).T
        )
        cluster = None if data.outcome.cluster is None else data.outcome.cluster[rows]
        estimates = logistic_fit(
            design, event, weight, cluster, offset=0 if self.fits_slope else before, robust=True
        )
        estimates = _by_stratum(estimates, strata)
        if self.fits_slope and (slope := estimates.coefficients[0]) <= 0:
            raise InputError(
                f"the slope is {slope:.3g}: {parent.name} ranks these people backwards, or not at all"
            )

        text = estimates.printed()
        update: dict[str, Any] = {
            INTERCEPT: {level: text[_name(level)] for level in strata.levels} if strata else text[INTERCEPT],
            **({SLOPE: text[SLOPE]} if self.fits_slope else {}),
            **({"horizon": printed(horizon), "kind": kind} if horizon else {}),
        }
        source = "Logistic regression on the log odds of the base model, with 95% intervals"
        spec = wrapped(parent, RecalibratedModel.engine, source, update)
        if parent.kind == "score":
            spec["caveat"] = (
                f"It turns the score {parent.name} into a risk in the data that it was fitted to."
            )
            if parent.caveat:
                spec["caveat"] += f" Of that score: {parent.caveat}"
        return self.updated(
            spec | {"kind": parent.kind if parent.kind in TIMED else kind},
            tables={"recalibration": estimates.intervals()},
            left_out=excluded.counts(),
            details={"events": str(event.sum())},
            horizon=horizon or 0,
        )

    def _kind(self, data: FitData) -> Kind:
        """The kind of risk that the data show."""
        parent, kind = self.model.spec, observed_kind(data.outcome.type)
        if self.settings.horizon is None:
            if parent.kind in TIMED or data.outcome.time is not None:
                raise self.settings.place.error("give the years at which to recalibrate, such as horizon: 5")
            return "probability"
        if parent.kind in TIMED:
            self.require_kind(kind, data.outcome)
        return kind


class UpdateSlope(UpdateIntercept):
    name = "update-slope"
    fits_slope = True


def _age(data: FitData) -> FloatArray | None:
    return data.cohort.numbers("age") if data.outcome.time is not None and data.cohort.has("age") else None


def _outcome_at(data: FitData, horizon: float | None, log_odds: FloatArray) -> tuple[BoolArray, FloatArray]:
    """Who has the event by the horizon, and the IPCW weights that the evaluator would use."""
    follow_up = followed_to(horizon, data.outcome)
    covariates = Covariates(_age(data), data.outcome.reentry)[follow_up.rows]
    if grouped := in_censoring_groups(follow_up, [(log_odds[follow_up.rows], "score")], covariates):
        follow_up = grouped.traced_through(follow_up)
    event, weight = np.zeros(len(data.inputs), dtype=bool), np.zeros(len(data.inputs))
    event[follow_up.rows], weight[follow_up.rows] = follow_up.event, follow_up.ipcw_weight
    return event, weight


def _name(stratum: str) -> str:
    return f"{INTERCEPT}[{stratum}]"


def _stratum_columns(strata: Categories | None, event: BoolArray) -> dict[str, FloatArray]:
    """A score can be compared only within its strata, so each gets an intercept."""
    if not strata:
        return {}
    for level in strata.levels:
        if level not in strata[event].counts() or level not in strata[~event].counts():
            raise InputError(f"the stratum {level!r} needs events and non-events for an intercept of its own")
    return {_name(level): (strata.codes == code) * 1.0 for code, level in enumerate(strata.levels[:-1])}


def _by_stratum(estimates: Estimates, strata: Categories | None) -> Estimates:
    """Each stratum's own intercept, in place of its difference from the last."""
    if not strata:
        return estimates
    sums = np.eye(len(estimates.names))
    sums[-len(strata.levels) :, -1] = 1
    return estimates.transformed((*estimates.names[:-1], _name(strata.levels[-1])), sums)
