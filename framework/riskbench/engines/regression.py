"""The plain engines for logistic regression, and for Cox regression with a baseline survival."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np
from attrs import frozen

from riskbench.columns import Categories, FloatArray
from riskbench.dataset import Dataset
from riskbench.engines.inputs import without_unread
from riskbench.engines.predictor import STRATUM, Predictor, PredictorNumbers, summed
from riskbench.engines.projection import NOISE
from riskbench.engines.schedule import YEARS
from riskbench.engines.terms import Effect
from riskbench.engines.variables import as_levels
from riskbench.model import Computed, Model, Years
from riskbench.spec.schema import Kind, Sourced, Spec

Numbers = TypeVar("Numbers", bound=PredictorNumbers)


class _Regression(Model[Numbers]):
    def __init__(self, spec: Spec, numbers: Numbers, options: Mapping[str, str]) -> None:
        super().__init__(spec, numbers, options)
        self.predictor = Predictor(spec, numbers, options)
        self.predictor.require_averages()
        self.spec, self.unread = without_unread(self.predictor.spec, self.predictor.inputs_read())

    def explain(self, data: Dataset) -> Mapping[str, FloatArray]:
        return self.predictor.contributions(self.predictor.variables.complete(data))

    def _linear(self, data: Dataset) -> tuple[FloatArray, Categories, Categories | None]:
        """The linear predictor, the reasons where there is none, and the strata."""
        data = self.predictor.variables.complete(data)
        total, reasons = summed(self.predictor.contributions(data), len(data))
        if not self.predictor.strata:
            return total, reasons, None
        strata = as_levels(data.columns[STRATUM])
        unplaced = Categories.first_of({"the stratum is unknown": strata.codes < 0}, len(data))
        return np.where(strata.codes < 0, np.nan, total), unplaced.otherwise(reasons), strata


class LogisticModel(_Regression[PredictorNumbers]):
    """A probability; or, as a score, the log odds without an intercept."""

    engine = "logistic"
    numbers_type = PredictorNumbers

    def __init__(self, spec: Spec, numbers: PredictorNumbers, options: Mapping[str, str]) -> None:
        super().__init__(spec, numbers, options)
        if spec.kind not in ("probability", "score"):
            raise spec.place.at("kind").error(
                f"found {spec.kind}; this engine gives a probability or a score"
            )
        if spec.kind == "probability" and "intercept" not in self.predictor.terms:
            raise spec.place.at("kind").error("a probability needs an `intercept`; without one, write score")

    def compute(self, data: Dataset, horizons: Sequence[Years], kind: Kind) -> Computed:
        total, reasons, strata = self._linear(data)
        notes = self.predictor.notes(data)
        if kind == "score":
            return Computed(total[None], reasons, notes=notes, strata=strata)
        with np.errstate(over="ignore"):
            return Computed(1 / (1 + np.exp(-total[None])), reasons, notes=notes)


@frozen(kw_only=True)
class Baseline(Sourced):
    survival: Mapping[float, Effect]
    """By years from entry: one value, or one for each stratum."""
    centre: Effect | None = None
    """The linear predictor of the person whose survival this is. Default: 0."""


@frozen(kw_only=True)
class CoxNumbers(PredictorNumbers):
    baseline: Baseline


class CoxModel(_Regression[CoxNumbers]):
    """1 - S(t) ** exp(linear predictor - centre), with a constant hazard between the given times."""

    engine = "cox"
    numbers_type = CoxNumbers

    def __init__(self, spec: Spec, numbers: CoxNumbers, options: Mapping[str, str]) -> None:
        super().__init__(spec, numbers, options)
        if spec.kind not in ("net", "absolute"):
            message = f"found {spec.kind}; write net, or absolute for a Fine-Gray model"
            raise spec.place.at("kind").error(message)
        baseline, strata = numbers.baseline, self.predictor.strata
        times = sorted(baseline.survival)
        if times and times[-1] > YEARS:
            raise baseline.place.at("survival").error(f"found the time {times[-1]:g}; give times in years")
        self._times = np.array([0.0, *times])
        survival = np.hstack(
            [np.ones((len(strata) or 1, 1)), *(baseline.survival[time].logs("log", strata) for time in times)]
        )
        if not times or times[0] <= 0 or survival.min() <= 0 or np.any(np.diff(survival) > 0):
            raise baseline.place.at("survival").error(
                "expected years above 0, each with a fraction in (0, 1] that never rises, as in {5: 0.98}"
            )
        self._hazards = -np.log(survival)
        self._centres = (baseline.centre or Effect({})).logs("log", strata)[:, 0]

    def compute(self, data: Dataset, horizons: Sequence[Years], kind: Kind) -> Computed:
        total, reasons, strata = self._linear(data)
        codes = strata.codes if strata else np.zeros(len(data), dtype=np.int64)
        years = np.array([np.broadcast_to(horizon, len(data)) for horizon in horizons], dtype=np.float64)
        hazards = np.full(years.shape, np.nan)
        for code, cumulative in enumerate(self._hazards):
            rows = codes == code
            hazards[:, rows] = np.interp(years[:, rows], self._times, cumulative)
        late = years > self._times[-1] + NOISE
        with np.errstate(over="ignore", invalid="ignore"):
            risks = np.where(late, np.nan, -np.expm1(-hazards * np.exp(total - self._centres[codes])))
        refusals = {f"the baseline survival ends at {self._times[-1]:g} years": late.any(axis=0)}
        between = np.any(~late & ~np.isin(years, self._times), axis=0)
        return Computed(
            risks,
            reasons.otherwise(Categories.first_of(refusals, len(data))),
            notes=self.predictor.notes(data)
            | {"the baseline survival was interpolated, at a constant hazard": between},
        )
