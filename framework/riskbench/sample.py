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
    """What a metric sees: one set of people at one horizon, with one model's predictions.

    The evaluator builds it. Every array has one entry per person, in an order of the evaluator's choosing,
    and must not be changed. Write a metric with `mean`, `baseline_mean` and arithmetic on their results, and
    its standard error follows.
    """

    follow_up: FollowUp
    """The sorted follow-up behind `event` and the weights. Its type is internal, and may change."""
    risk: FloatArray
    """The prediction, which may be a score if the metric accepts one."""
    strata: IntArray | None = None
    """Codes from 0. People are to be ranked only against others with the same code."""
    expected_events: FloatArray | None = None
    """Each person's expected number of events during follow-up, if a metric `needs` it.

    It is None for a binary outcome, a column of predictions, or a model that gives no net risk.
    """
    ranked_by: FloatArray | None = None
    """The score from which `risk` was derived, if people are to be ranked by that score instead."""
    cuts: tuple[float, ...] = ()
    """The study's limits between categories of risk, rising."""
    threshold: float = np.nan
    """The threshold or cut at which to compute, for a metric that sets `at`."""
    reference_risk: FloatArray | None = None
    """What `reference` returns, or None outside a comparison."""
    _shared: dict[object, Any] = Factory(dict)

    @property
    def reference(self) -> FloatArray:
        """The reference model's risks. Outside a comparison, it raises `Undefined`."""
        if self.reference_risk is None:
            raise Undefined("there is no other model to compare with")
        return _read_only(self.reference_risk)

    @property
    def event(self) -> BoolArray:
        """Whether the event was observed by the horizon. It is false after a competing event."""
        return _read_only(self.follow_up.event)

    @property
    def weight(self) -> FloatArray:
        """Sampling weights, which are 1 if the study has none."""
        return _read_only(self.follow_up.weight)

    @property
    def ipcw_weight(self) -> FloatArray:
        """Sampling weights times inverse probability of censoring weights (IPCW).

        They are 0 for people censored before the horizon. If nobody reaches it, this raises `Undefined`.
        """
        self.follow_up.require_complete()
        return _read_only(self.follow_up.ipcw_weight)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "risk", _read_only(self.risk))

    def within(self, subset: FollowUp) -> "Sample":
        """Take some of the people, as the evaluator does for a subgroup.

        Args:
            subset: A subset of this sample's `follow_up`.

        Returns:
            Their sample, without a threshold or a reference.
        """
        arrays = {name: getattr(self, name) for name in ("risk", "strata", "expected_events", "ranked_by")}
        taken = {name: values[subset.rows] for name, values in arrays.items() if values is not None}
        return Sample(subset, cuts=self.cuts, **taken)

    def mean(self, values: Values, among: BoolArray | None = None) -> Statistic:
        """Estimate the mean of something that depends on the outcome, allowing for censoring by IPCW.

        Args:
            values: One for each person. Booleans and integers are taken as counts, which get a confidence
                interval even when all are equal.
            among: A mask of the people to average over, such as `event`. Default: everyone.

        Returns:
            The mean, with an influence that allows for the estimation of the censoring weights.

        Raises:
            Undefined: If there is nobody to average over, or nobody is followed to the horizon.
        """
        mean = _mean(values, self.ipcw_weight if among is None else self.ipcw_weight * among)
        assert mean.influence is not None
        return evolve(mean, influence=self.influence(mean.influence))

    def baseline_mean(self, values: Values) -> Statistic:
        """Estimate the mean of something that is known for everyone at entry, with the sampling weights.

        Args:
            values: One for each person, as for `mean`.

        Returns:
            The mean, with its influence.
        """
        return _mean(values, self.weight)

    def influence(self, terms: FloatArray) -> FloatArray:
        """Correct an influence for the estimation of the censoring weights. `mean` does this itself.

        Args:
            terms: Each person's influence with `ipcw_weight` taken as known.

        Returns:
            The influence to give to a `Statistic`.
        """
        return self.follow_up.influence(terms)

    def require(self, *, events: bool = True, nonevents: bool = True) -> None:
        """Check that both outcomes were observed.

        Args:
            events: Whether someone must have had the event.
            nonevents: Whether someone must be known not to have had it.

        Raises:
            Undefined: If there is no such person.
        """
        follow_up = self.follow_up
        if events and not follow_up.events:
            raise Undefined("there are no events")
        if nonevents and np.all(follow_up.event | follow_up.censored):
            follow_up.require_complete()
            raise Undefined("everyone has the event")

    def shared(self, work: Callable[["Sample"], T]) -> T:
        """Do a piece of work once for all the metrics of this model and these people.

        Args:
            work: A function of the sample. It is the key of the cache, so define it once, in a module.
                It must not read `threshold` or `reference`, as its result serves them all.

        Returns:
            What `work` returned. If it raised `Undefined`, that is raised again.
        """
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
