"""The conformance suite for metrics: `check_metric(metric)`."""

import math
from collections.abc import Iterator

import numpy as np
from attrs import evolve, frozen

from riskbench import registry
from riskbench.censoring.follow_up import FollowUp
from riskbench.censoring.strata import Strata
from riskbench.columns import FloatArray, IntArray
from riskbench.dataset import Outcome, OutcomeType
from riskbench.metric import Metric
from riskbench.sample import Sample
from riskbench.stats.statistic import Statistic, Undefined
from riskbench.testing.checks import require, run_checks

SIZE, HORIZON, CUTS = 60, 5.0, (0.3, 0.5)
NUDGE = 1e-5


@frozen(eq=False)
class _Trial:
    """One metric on one small simulated cohort, with ties in time and risk and two censoring strata."""

    metric: Metric
    outcome: Outcome
    weight: FloatArray
    strata: Strata
    risk: FloatArray
    reference: FloatArray

    def __getitem__(self, rows: IntArray) -> "_Trial":
        parts = (self.weight[rows], self.strata[rows], self.risk[rows], self.reference[rows])
        return _Trial(self.metric, self.outcome[rows], *parts)

    def sample(self) -> Sample:
        follow_up = FollowUp.of(evolve(self.outcome, weight=self.weight), HORIZON, self.strata)
        sample = Sample(follow_up, self.risk, expected_events=0.9 * self.risk, cuts=CUTS).within(follow_up)
        return evolve(sample, threshold=CUTS[0], reference_risk=self.reference[follow_up.rows])

    def run(self) -> Statistic:
        """The statistic, with its influence in the order of this trial's rows."""
        sample = self.sample()
        with np.errstate(all="ignore"):
            found = self.metric.compute(sample)
        if found.influence is None:
            return found
        require(found.influence.shape == self.risk.shape, "the influence needs one value for each row")
        return evolve(found, influence=found.influence[np.argsort(sample.follow_up.rows)])


def check_metric(metric: Metric | str) -> None:
    """Run the conformance suite for metrics, on a small simulated cohort for each type of outcome.

    The estimate must stay in its range, ignore the order of rows and treat weights as repeats, and the
    influence must equal numerical derivatives in the weights.

    Args:
        metric: A metric, or its registered name.

    Raises:
        ConformanceError: Naming each check that fails.
    """
    if isinstance(metric, str):
        metric = registry.pick(registry.metrics(), metric, "metric")
    for kind in metric.outcomes:
        run_checks(f"{metric.name}, with a {kind} outcome,", CHECKS, _trial(metric, kind))


def stays_in_range(trial: _Trial) -> None:
    low, high = trial.metric.range
    for risk in (trial.risk, 0.8 - trial.risk):
        estimate = evolve(trial, risk=risk).run().estimate
        require(low <= estimate <= high and math.isfinite(estimate), f"{estimate} is outside {low} to {high}")


def ignores_row_order(trial: _Trial) -> None:
    _require_same(trial[np.arange(SIZE)[::-1]].run(), trial.run(), "reversing the rows")


def treats_weights_as_repeats(trial: _Trial) -> None:
    if trial.metric.accepts_weights:
        repeated = trial[np.repeat(np.arange(SIZE), trial.weight.astype(int))]
        unweighted = evolve(repeated, weight=np.ones(len(repeated.risk)))
        _require_same(unweighted.run(), trial.run(), "repeating rows in place of weighting them")


def influence_is_the_derivative(trial: _Trial) -> None:
    influence = trial.run().influence
    if influence is None or trial.metric.jackknife_exception:
        return
    for row, nudge in enumerate(np.eye(SIZE) * NUDGE):
        up, down = (
            evolve(trial, weight=trial.weight * (1 + step)).run().estimate for step in (nudge, -nudge)
        )
        derivative = (up - down) / (2 * NUDGE)
        require(
            abs(derivative - influence[row]) <= 1e-8 + 1e-5 * np.abs(influence).max(),
            f"a row's influence is {influence[row]:.6g}, but weight times derivative is {derivative:.6g}",
        )


def leaves_inputs_untouched(trial: _Trial) -> None:
    """A sample's arrays are read-only, so a write shows as an error; state shows as a second answer."""
    sample = trial.sample()
    _require_same(trial.metric.compute(sample), trial.metric.compute(sample), "computing it again")


def is_defined_or_says_why(trial: _Trial) -> None:
    for name, awkward in _awkward(trial):
        try:
            estimate = awkward.run().estimate
        except (Undefined, ZeroDivisionError):
            continue
        except Exception as error:
            raise AssertionError(
                f"with {name} it raised {error!r}; raise Undefined with the reason"
            ) from error
        low, high = trial.metric.range
        require(not (estimate < low - 1e-9 or estimate > high + 1e-9), f"with {name} it gave {estimate}")


CHECKS = (
    stays_in_range,
    ignores_row_order,
    treats_weights_as_repeats,
    influence_is_the_derivative,
    leaves_inputs_untouched,
    is_defined_or_says_why,
)


def _require_same(changed: Statistic, original: Statistic, change: str) -> None:
    require(
        math.isclose(changed.estimate, original.estimate, rel_tol=1e-7, abs_tol=1e-10),
        f"{change} turned {original.estimate:.9g} into {changed.estimate:.9g}",
    )


def _awkward(trial: _Trial) -> Iterator[tuple[str, _Trial]]:
    yield "one row", trial[np.arange(1)]
    yield "no events", trial[np.flatnonzero(trial.outcome.status != 1)]
    yield "only events", trial[(sample := trial.sample()).follow_up.rows[sample.event]]
    yield "one risk for all", evolve(trial, risk=np.full(SIZE, 0.4))
    yield "risks of 0 and 1", evolve(trial, risk=trial.risk.round())


def _trial(metric: Metric, kind: OutcomeType) -> _Trial:
    rng = np.random.default_rng(1)
    risk = rng.uniform(0.1, 0.7, SIZE).round(2)
    rates = [np.full(SIZE, 0.08), -np.log1p(-risk) / HORIZON, np.full(SIZE, 0.05)][
        : 2 + (kind == "competing")
    ]
    ends = rng.exponential(size=(len(rates), SIZE)) / rates
    status, time = ends.argmin(axis=0), np.ceil(2 * ends.min(axis=0)) / 2
    outcome = Outcome(status, time, kind == "competing")
    if kind == "binary":
        outcome = Outcome((ends[1] <= HORIZON).astype(np.int8))
    weight = rng.integers(1, 4, SIZE).astype(np.float64) if metric.accepts_weights else np.ones(SIZE)
    reference = (0.7 * risk + rng.uniform(0, 0.25, SIZE)).round(2)
    return _Trial(metric, outcome, weight, Strata(rng.integers(1, 3, SIZE)), risk, reference)
