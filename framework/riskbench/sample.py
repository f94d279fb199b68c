"""What a metric sees: one set of people at one horizon, with one model's predictions."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from attrs import Factory, evolve, frozen

from riskbench.censoring.follow_up import FollowUp
from riskbench.columns import BoolArray, FloatArray, IntArray
from riskbench.stats.arithmetic import dot
from riskbench.stats.statistic import Statistic, Undefined

T = TypeVar("T")
Array = TypeVar("Array", FloatArray, BoolArray)
Values: TypeAlias = FloatArray | IntArray | BoolArray


@frozen(eq=False)
class Sample:
    """Every array has one entry per person, in an order of the evaluator's choosing, and is read-only."""

    follow_up: FollowUp
    risk: FloatArray
    """The prediction, which may be a score if the metric accepts one."""
    strata: IntArray | None = None
    """Codes from 0. People are to be ranked only against others with the same code."""
    expected_events: FloatArray | None = None
    ranked_by: FloatArray | None = None
    """The score behind a probability, where that is what orders people."""
    cuts: tuple[float, ...] = ()
    threshold: float = np.nan
    reference_risk: FloatArray | None = None
    _shared: dict[object, Any] = Factory(dict)

    @property
    def reference(self) -> FloatArray:
        """The reference model's risks, in a comparison."""
        if self.reference_risk is None:
            raise Undefined("there is no other model to compare with")
        return _read_only(self.reference_risk)

    @property
    def event(self) -> BoolArray:
        """Whether the event was seen by the horizon. A competing event is no event."""
        return _read_only(self.follow_up.event)

    @property
    def weight(self) -> FloatArray:
        """Sampling weights."""
        return _read_only(self.follow_up.weight)

    @property
    def ipcw_weight(self) -> FloatArray:
        """Sampling weights times censoring weights, which are 0 where the outcome is unknown."""
        self.follow_up.require_complete()
        return _read_only(self.follow_up.ipcw_weight)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "risk", _read_only(self.risk))

    def within(self, subset: FollowUp) -> "Sample":
        """The people of a subset of this sample's follow-up."""
        arrays = {name: getattr(self, name) for name in ("risk", "strata", "expected_events", "ranked_by")}
        taken = {name: values[subset.rows] for name, values in arrays.items() if values is not None}
        return Sample(subset, cuts=self.cuts, **taken)

    def mean(self, values: Values, among: BoolArray | None = None) -> Statistic:
        """The mean of something that depends on the outcome, allowing for censoring.

        Booleans and integers are taken as counts, whose intervals hold even when all are alike.
        """
        mean = _mean(values, self.ipcw_weight if among is None else self.ipcw_weight * among)
        assert mean.influence is not None
        return evolve(mean, influence=self.influence(mean.influence))

    def baseline_mean(self, values: Values) -> Statistic:
        """The mean of something that is known for everyone at entry."""
        return _mean(values, self.weight)

    def influence(self, terms: FloatArray) -> FloatArray:
        """Add the effect of estimating censoring to an influence that took `ipcw_weight` as given."""
        return self.follow_up.influence(terms)

    def require(self, *, events: bool = True, nonevents: bool = True) -> None:
        """Raise `Undefined` unless someone is known to have had the event, and someone not to."""
        follow_up = self.follow_up
        if events and not follow_up.events:
            raise Undefined("there are no events")
        if nonevents and np.all(follow_up.event | follow_up.censored):
            follow_up.require_complete()
            raise Undefined("everyone has the event")

    def shared(self, work: Callable[["Sample"], T]) -> T:
        """Do a piece of work once for all the metrics of this model and these people."""
        if work not in self._shared:
            try:
                self._shared[work] = work(self)
            except Undefined as reason:
                self._shared[work] = Undefined(*reason.args)
        done: T | Undefined = self._shared[work]
        if isinstance(done, Undefined):
            raise Undefined(*done.args)
        return done


def _mean(values: Values, weight: FloatArray) -> Statistic:
    total = float(weight.sum())
    if not total:
        raise Undefined("there is nobody to average over")
    mean = dot(weight, values) / total
    terms = np.subtract(values, mean)
    terms *= weight
    terms *= 1 / total
    is_count = np.asarray(values).dtype.kind in "biu"
    return Statistic(mean, terms, resolution=dot(weight, weight) / total**2 if is_count else 0.0)


def _read_only(values: Array) -> Array:
    view = values.view()
    view.flags.writeable = False
    return view
