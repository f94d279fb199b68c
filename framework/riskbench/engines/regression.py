"""The built-in engines for logistic regression, and for Cox regression with a baseline survival."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

import numpy as np
from attrs import Factory, frozen

from riskbench.columns import Categories, FloatArray, IntArray
from riskbench.dataset import Dataset
from riskbench.engines.inputs import without_unread
from riskbench.engines.predictor import STRATUM, Predictor, PredictorNumbers, summed, unknown_part
from riskbench.engines.projection import NOISE
from riskbench.engines.schedule import YEARS
from riskbench.engines.terms import Effect
from riskbench.engines.variables import as_levels
from riskbench.model import Computed, Model, Years
from riskbench.spec.schema import Kind, Sourced, Spec
from riskbench.stats.links import expit
from riskbench.stats.quadrature import Discrete

Numbers = TypeVar("Numbers", bound=PredictorNumbers)
_ROWS_AT_ONCE = 50_000


class _Regression(Model[Numbers]):
    def __init__(self, spec: Spec, numbers: Numbers, options: Mapping[str, str]) -> None:
        super().__init__(spec, numbers, options)
        self.predictor = Predictor(spec, numbers, options)
        self.predictor.require_averages()
        read, needed = self.predictor.inputs_read(), self.predictor.inputs_needed()
        self.spec, self.unread = without_unread(self.predictor.spec, read, needed)

    def explain(self, data: Dataset) -> Mapping[str, FloatArray]:
        return self.predictor.contributions(self.predictor.variables.complete(data))

    def _linear(self, data: Dataset) -> tuple[FloatArray, Categories, Categories | None]:
        """The linear predictor, the reasons where there is none, and the strata."""
        total, reasons = summed(self.predictor.contributions(data), len(data))
        if not self.predictor.strata:
            return total, reasons, None
        strata = as_levels(data.columns[STRATUM])
        unplaced = Categories.first_of({"the stratum is unknown": strata.codes < 0}, len(data))
        return np.where(strata.codes < 0, np.nan, total), unplaced.otherwise(reasons), strata

    def _possible(self, data: Dataset, total: FloatArray) -> Iterator[tuple[IntArray, Discrete]]:
        """Batches of the rows that have unknown inputs, with the distribution of each linear predictor."""
        gaps = np.flatnonzero(self.predictor.has_gaps(data) & np.isfinite(total))
        for at in range(0, len(gaps), _ROWS_AT_ONCE):
            rows = gaps[at : at + _ROWS_AT_ONCE]
            spread = unknown_part(self.predictor, data[rows])
            yield rows, Discrete(total[rows, None] + spread.points, spread.weights)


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
        data = self.predictor.variables.complete(data)
        total, reasons, strata = self._linear(data)
        notes = self.predictor.notes(data)
        if kind == "score":
            return Computed(total[None], reasons, notes=notes, strata=strata)
        with np.errstate(over="ignore"):
            risks = expit(total)
            for rows, possible in self._possible(data, total):
                risks[rows] = np.sum(possible.weights * expit(possible.points), axis=1)
        return Computed(np.minimum(risks, 1)[None], reasons, notes=notes)


@frozen(kw_only=True)
class Baseline(Sourced):
    survival: Mapping[float, Effect] = Factory(dict)
    """By years from entry: one value, or one for each stratum."""
    cumulative_hazard: Mapping[float, Effect] = Factory(dict)
    """In place of `survival`: minus its logarithm."""
    centre: Effect | None = None
    """The linear predictor of the person whose survival this is. Default: 0."""

    def hazards(self, strata: Sequence[str]) -> tuple[FloatArray, FloatArray]:
        """The times from 0 on, and each stratum's cumulative hazard at them."""
        if self.survival and self.cumulative_hazard:
            raise self.place.error("give `survival` or `cumulative_hazard`, not both")
        given = self.cumulative_hazard or self.survival
        place = self.place.at("cumulative_hazard" if self.cumulative_hazard else "survival")
        times = sorted(given)
        if times and times[-1] > YEARS:
            raise place.error(f"found the time {times[-1]:g}; give times in years")
        columns = [given[time].logs("log", strata) for time in times]
        with np.errstate(divide="ignore", invalid="ignore"):
            columns = columns if self.cumulative_hazard else [0 - np.log(each) for each in columns]
        hazards = np.hstack([np.zeros((len(strata) or 1, 1)), *columns])
        if not times or times[0] <= 0 or not np.isfinite(hazards).all() or np.any(np.diff(hazards) < 0):
            raise place.error(
                "expected years above 0, each with a number from 0 that never falls, as in {5: 0.02}"
                if self.cumulative_hazard
                else "expected years above 0, each with a fraction in (0, 1] that never rises, as in {5: 0.9}"
            )
        return np.array([0.0, *times]), hazards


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
        self._times, self._hazards = baseline.hazards(strata)
        self._centres = (baseline.centre or Effect({})).logs("log", strata)[:, 0]

    @property
    def published_horizons(self) -> tuple[float, ...] | None:
        return tuple(self._times[1:]) if self.spec.horizons is None else self.spec.horizons

    def compute(self, data: Dataset, horizons: Sequence[Years], kind: Kind) -> Computed:
        data = self.predictor.variables.complete(data)
        total, reasons, strata = self._linear(data)
        total -= self._centres[strata.codes if strata else 0]
        codes = strata.codes if strata else np.zeros(len(data), dtype=np.int64)
        years = np.array([np.broadcast_to(horizon, len(data)) for horizon in horizons], dtype=np.float64)
        hazards = np.full(years.shape, np.nan)
        for code, cumulative in enumerate(self._hazards):
            rows = codes == code
            hazards[:, rows] = np.interp(years[:, rows], self._times, cumulative)
        late = years > self._times[-1] + NOISE
        with np.errstate(over="ignore", invalid="ignore"):
            risks = -np.expm1(-hazards * np.exp(total))
            for gaps, possible in self._possible(data, total):
                ratios = np.exp(possible.points)
                for risk, hazard in zip(risks, hazards, strict=True):
                    risk[gaps] = np.sum(possible.weights * -np.expm1(-hazard[gaps, None] * ratios), axis=1)
        refusals = {f"the baseline survival ends at {self._times[-1]:g} years": late.any(axis=0)}
        between = np.any(~late & ~np.isin(years, self._times), axis=0)
        return Computed(
            np.where(late, np.nan, np.minimum(risks, 1)),
            reasons.otherwise(Categories.first_of(refusals, len(data))),
            notes=self.predictor.notes(data)
            | {"the baseline survival was interpolated, at a constant hazard": between},
        )
