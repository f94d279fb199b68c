"""Merges the steps of one set of people's curves until each holds several events, and counts the merges."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from attrs import evolve, frozen

from riskbench.columns import BoolArray, FloatArray, IntArray
from riskbench.metrics.roc import COARSE_POINTS, coarse_roc_curve, roc_curve
from riskbench.metrics.steps import Groups, Steps, spaced
from riskbench.sample import Sample
from riskbench.stats.statistic import Undefined
from riskbench.study.analysis_set import AnalysisSet
from riskbench.study.limits import Limits

MERGED, OMITTED = "points merged", "curves left out"


@frozen(eq=False)
class Coarsening:
    limits: Limits
    groups: Groups
    steps: Mapping[str, Steps]
    """By model. It is empty where there are no limits."""
    counts: Counter[tuple[str, str]]
    """By table, and by what was done to it."""

    @classmethod
    def of_nobody(cls, limits: Limits) -> Self:
        return cls(limits, Groups(limits.fewest), {}, Counter())

    def extended(self, people: AnalysisSet) -> Self:
        """For everyone, or for one of their subgroups, whose cuts must also stay apart from everyone's."""
        if not self.limits.fewest:
            return self
        groups, steps = evolve(self.groups), {}
        person = people.follow_up.rows if people.label else np.arange(len(people.follow_up))
        for name, sample in people.samples.items():
            steps[name] = Steps(sample.risk, sample.event, person, groups)
            fixed = (*people.thresholds, *people.cuts) if name in people.risk_models else ()
            steps[name].fix(np.unique(fixed), guard=self.limits.hides_counts)
        return evolve(self, groups=groups, steps=steps)

    def require_events(self, table: str, model: str) -> None:
        if self.steps and not self.steps[model].has_curves:
            raise self._withhold(table)

    def cuts(self, table: str, model: str, cuts: FloatArray, marked: tuple[float, ...] = ()) -> FloatArray:
        """Those of a curve's cuts of risk that it may show."""
        if not self.steps:
            return cuts
        self.require_events(table, model)
        # A calibration group chosen for having no events would make any model look too high there.
        kept = self.steps[model].kept(cuts, np.isin(cuts, marked), flat_end=table != "calibration")
        return cuts[self._counted(table, kept)]

    def bins(self, model: str, cuts: FloatArray, of_events: FloatArray | None) -> tuple[BoolArray, bool]:
        """The inner edges of a histogram that it may show, and whether it may then be split by outcome.

        `of_events` is each bin's share of the events; None prefers narrow bins to that split.
        """
        if not self.steps:
            return np.ones(len(cuts), dtype=bool), True
        steps = self.steps[model]
        if of_events is not None and np.isfinite(of_events).all() and steps.totals.min() >= 2 * steps.fewest:
            above = np.cumsum(of_events[:0:-1])[::-1]
            return self._counted("risk_distribution", steps.kept(cuts, shares=above)), True
        return self._counted("risk_distribution", steps.apart(cuts)), False

    def roc(self, model: str, sample: Sample, thresholds: tuple[float, ...]) -> Mapping[str, Any]:
        if not self.steps:
            return roc_curve(sample, thresholds)
        curve = coarse_roc_curve(sample, thresholds, self.steps[model])
        if not (points := len(curve["threshold"])):
            raise self._withhold("roc")
        self.counts["roc", MERGED] += max(min(COARSE_POINTS, len(sample.risk)) + 1 - points, 0)
        return curve

    def within_range(self, model: str, risks: FloatArray) -> BoolArray:
        """Which of these risks have several people on either side."""
        if not self.steps:
            return np.ones(len(risks), dtype=bool)
        ordered, fewest = self.steps[model].risks, self.limits.fewest
        inside: BoolArray = (risks >= ordered[fewest - 1]) & (risks <= ordered[-fewest])
        return inside

    def times(self, events: IntArray) -> BoolArray:
        """The points of a curve in time that it may show, given the events up to each."""
        if not (fewest := self.limits.fewest):
            return np.ones(len(events), dtype=bool)
        if 0 < events[-1] < fewest:
            raise self._withhold("cumulative_incidence")
        allowed = np.diff(events, prepend=-1) > 0
        # The last step runs to the end, so that it does not date the last event.
        allowed &= (events < events[-1]) | (np.arange(len(events)) == 0)
        allowed[-1] = True
        kept = spaced(events[:, None], events[-1:], fewest, allowed=allowed)
        return self._counted("cumulative_incidence", kept)

    def _counted(self, table: str, kept: BoolArray) -> BoolArray:
        self.counts[table, MERGED] += int(np.count_nonzero(~kept))
        return kept

    def _withhold(self, table: str) -> Undefined:
        self.counts[table, OMITTED] += 1
        return Undefined("there are too few events for a curve")
