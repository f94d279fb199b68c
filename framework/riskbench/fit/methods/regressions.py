"""The methods `logistic` and `cox`, which write specs for the engines of those names."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeVar

import numpy as np
from attrs import Factory, frozen

from riskbench.columns import Categories, FloatArray
from riskbench.config.times import PER_YEAR
from riskbench.config.tree import Place
from riskbench.dataset import Outcome
from riskbench.engines.predictor import STRATUM
from riskbench.engines.projection import NOISE
from riskbench.engines.terms import Term
from riskbench.engines.variables import Derived, Variables, as_levels
from riskbench.errors import InputError
from riskbench.fit.fitter import Fit, FitData, Fitter, HeldOut
from riskbench.fit.terms import Terms, inputs_of, lay_out, shapes_of
from riskbench.model import Model
from riskbench.spec.schema import Kind, Spec
from riskbench.stats.regression.cox import CoxFit, Ties, cox_fit
from riskbench.stats.regression.estimates import Estimates, printed
from riskbench.stats.regression.logistic import INTERCEPT, logistic_fit


@frozen(kw_only=True)
class RegressionSettings:
    terms: Mapping[str, Term | None]
    derived: Mapping[str, Derived] = Factory(dict)
    errors: Literal["robust", "model"] | None = None
    """The kind of standard errors. Default: robust where there are clusters or weights."""
    place: Place = Place()

    def __attrs_post_init__(self) -> None:
        if not self.terms or INTERCEPT in self.terms:
            raise self.place.at("terms").error(
                f"expected terms such as age: {{}}, and none named {INTERCEPT}"
            )

        for name, term in self.given_terms.items():
            if term.effect or isinstance(term.levels or term.bands, Mapping):
                raise self.place.at("terms", name).error("every effect is fitted, so omit the numbers")

    @property
    def given_terms(self) -> dict[str, Term]:
        return {name: term or Term(place=self.place.at("terms", name)) for name, term in self.terms.items()}

    @property
    def variables(self) -> Mapping[str, Derived]:
        return self.derived

    def is_robust(self, outcome: Outcome) -> bool:
        if self.errors:
            return self.errors == "robust"
        return outcome.cluster is not None or outcome.weight is not None


@frozen(kw_only=True)
class CoxSettings(RegressionSettings):
    ties: Ties = "efron"
    strata: Derived | None = None
    entry: str | None = None
    """For left truncation: the column of times, in `time_unit`, after which people are at risk."""
    baseline_at: tuple[float, ...] = ()
    """Years at which the spec gives the baseline survival. Default: every whole year of follow-up."""

    @property
    def variables(self) -> Mapping[str, Derived]:
        return {**self.derived, **({STRATUM: self.strata} if self.strata else {})}


Settings = TypeVar("Settings", bound=RegressionSettings)


class _Regression(Fitter[Settings]):
    def __init__(self, settings: Settings, outline: Spec, parent: Spec | None) -> None:
        super().__init__(settings, outline, parent)
        if parent:
            raise InputError(f"the method {self.name} builds a new model from its `terms`; remove `parent`")
        self.variables = Variables(outline.inputs, settings.variables)
        shapes_of(settings.given_terms, self.variables)

    @classmethod
    def defaults(cls, settings: Settings) -> Mapping[str, Any]:
        """Whatever the terms read is an input, without which there is no prediction."""
        inputs = inputs_of(settings.given_terms, settings.variables)
        return {"inputs": {name: declared | {"unknown": "refuse"} for name, declared in inputs.items()}}

    def _found(self, terms: Terms, estimates: Estimates, events: int, *, robust: bool) -> dict[str, Any]:
        """The parts of a `Fit` that the methods share."""
        tests = [{"term": name} | estimates.wald(shape.columns) for name, shape in terms.shapes.items()]
        return {
            "tables": {"coefficients": estimates.ratios(), "tests": tests},
            "left_out": terms.excluded.counts(),
            "details": {"events": str(events), "errors": "robust" if robust else "model-based"},
        }

    def _numbers(self, terms: Terms, estimates: Estimates, source: str) -> dict[str, Any]:
        text = estimates.printed()
        intercept = {INTERCEPT: text[INTERCEPT]} if INTERCEPT in text else {}
        effects = {
            "source": source,
            "status": "derived",
            "scale": "log",
            **intercept,
            "terms": terms.written(text),
        }
        written = {
            key: node for key in ("derived", "strata") if (node := self.settings.place.node.child(key))
        }
        return {**written, "effects": effects}


class Logistic(_Regression[RegressionSettings]):
    name = "logistic"
    settings_type = RegressionSettings

    def fit(self, data: FitData) -> Fit:
        if data.outcome.time is not None:
            raise InputError("logistic regression needs a binary outcome; with follow-up times, use `cox`")
        terms = lay_out(self.settings.given_terms, self.variables, data.inputs)
        outcome, event = data.outcome[terms.known], data.event[terms.known]
        terms.require_events(event, nonevents=True)
        data.require_large(terms.group_sizes(data.fewest))
        robust = self.settings.is_robust(outcome)
        estimates = logistic_fit(terms.design, event, outcome.weight, outcome.cluster, robust=robust)
        numbers = self._numbers(terms, estimates, "Logistic regression; log odds ratios with 95% intervals")
        return Fit(
            spec={"engine": "logistic", "kind": "probability", "numbers": numbers},
            **self._found(terms, estimates, event.sum(), robust=robust),
        )


class Cox(_Regression[CoxSettings]):
    name = "cox"
    settings_type = CoxSettings

    @property
    def columns(self) -> Sequence[str]:
        return [self.settings.entry] if self.settings.entry else []

    def fit(self, data: FitData) -> Fit:
        settings, time = self.settings, follow_up_times(data, self.name)
        entry = strata = None
        unusable = {}
        if settings.entry:
            entry = data.cohort.numbers(settings.entry) / PER_YEAR[data.time_unit]
            if np.any(entry < 0) or np.any(entry > time + NOISE):
                raise settings.place.at("entry").error("expected times from 0 up to each person's own `time`")
            unusable = {"the entry is unknown": np.isnan(entry), "no time at risk": entry > time - NOISE}
        if settings.strata:
            strata = as_levels(self.variables.complete(data.inputs, [STRATUM]).columns[STRATUM])
            unusable["the stratum is unknown"] = strata.codes < 0
        terms = lay_out(settings.given_terms, self.variables, data.inputs, unusable)
        known = terms.known
        outcome, event, time, strata = (
            data.outcome[known],
            data.event[known],
            time[known],
            strata and strata[known],
        )
        terms.require_events(event)
        if strata and (empty := [name for name in strata.levels if name not in strata[event].counts()]):
            raise settings.place.at("strata").error(
                f"the stratum {empty[0]!r} has no events; merge it with another"
            )
        in_strata = {f"the stratum {name!r}": n for name, n in strata.counts().items()} if strata else {}
        data.require_large(terms.group_sizes(data.fewest) | in_strata)
        robust = settings.is_robust(outcome)
        fit = cox_fit(
            terms.design,
            time,
            event,
            outcome.weight,
            outcome.cluster,
            entry=None if entry is None else entry[known],
            strata=strata.codes if strata else None,
            ties=settings.ties,
            robust=robust,
        )
        years = self._baseline_years(time + outcome.slack + NOISE, strata)
        source = f"Cox regression ({settings.ties.title()} ties); log hazard ratios with 95% intervals"
        numbers = self._numbers(terms, fit.estimates, source) | {"baseline": _baseline(fit, years, strata)}
        return (Fit if entry is None else _LateEntryFit)(
            spec={"engine": "cox", "kind": "net", "numbers": numbers},
            horizon=min(years, key=lambda each: abs(each - 5)),
            **self._found(terms, fit.estimates, event.sum(), robust=robust),
        )

    def _baseline_years(self, reached: FloatArray, strata: Categories | None) -> FloatArray:
        """No later than someone is still followed, in every stratum."""
        ends = np.zeros(len(strata.levels) if strata else 1)
        np.maximum.at(ends, strata.codes if strata else np.zeros(len(reached), dtype=np.int8), reached)
        end, asked = float(ends.min()), np.unique(self.settings.baseline_at)
        if asked.size and not 0 < asked[0] <= asked[-1] <= end:
            raise self.settings.place.at("baseline_at").error(
                f"expected years above 0 and up to {end:.4g}, where follow-up ends"
            )
        if asked.size:
            return asked
        return np.arange(1.0, end) if end > 1 else np.array([max(math.floor(end * 1000), 1) / 1000])


class _LateEntryFit(Fit):
    def held_out(self, model: Model[Any], data: FitData, horizons: Sequence[float], kind: Kind) -> HeldOut:
        raise InputError("the evaluator follows everyone from time 0, so `validation` cannot go with `entry`")


def follow_up_times(data: FitData, method: str) -> FloatArray:
    if data.outcome.time is None:
        raise InputError(
            f"the method {method} needs follow-up times; give `time`, `dates` or `ages` in `outcome`"
        )
    return data.outcome.time


def _baseline(fit: CoxFit, years: FloatArray, strata: Categories | None) -> dict[str, Any]:
    levels = strata.levels if strata else ("",)
    passed = fit.times <= years[:, None] + NOISE / 2
    hazards = np.array([(passed & (fit.strata == code)) @ fit.hazards for code in range(len(levels))]).T
    # A survival next to 0 or 1 loses the digits that people far from the mean need.
    as_survival = np.all((hazards == 0) | ((hazards > 1e-6) & (hazards < 100)))
    cells = [[f"{each:.12g}" for each in row] for row in (np.exp(-hazards) if as_survival else hazards)]
    return {
        "source": "Breslow's estimator, at the mean linear predictor",
        "status": "derived",
        "centre": printed(fit.centre),
        "survival" if as_survival else "cumulative_hazard": {
            printed(year): dict(zip(levels, row, strict=True)) if strata else row[0]
            for year, row in zip(years, cells, strict=True)
        },
    }
