"""The models of a study at one horizon, on the people whom all of them can score."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from attrs import frozen

from riskbench.censoring.follow_up import FollowUp
from riskbench.columns import BoolArray, Categories, IntArray
from riskbench.data.cohort import Cohort
from riskbench.dataset import Outcome
from riskbench.metric import Metric
from riskbench.spec.schema import Spec
from riskbench.study.analysis_set import AnalysisSet
from riskbench.study.limits import Limits
from riskbench.study.predictions import ModelPredictions
from riskbench.study.settings import Study, Subgroup, study_metrics
from riskbench.study.subgroups import (
    MAX_LEVELS,
    grouped,
    is_fragmented,
    source_column,
    subgroup_label,
    with_unknown,
)

ALL = "all"
STATUSES = ("event", "competing event", "censored", "no event")
"""At the horizon, in the order of `FollowUp.status`."""


@frozen(eq=False, slots=False, kw_only=True)
class Comparison:
    """One horizon of a study. The eligible are the rows of `cohort`, and those compared are `everyone`.

    Arrays of those compared are in the order of `everyone`; `of` puts a cohort's column in that order.
    """

    study: Study
    cohort: Cohort
    models: Mapping[str, ModelPredictions]
    horizon: float | None
    everyone: AnalysisSet
    excluded: Categories
    """For each eligible person, the first reason why they are not compared."""
    unreachable: Mapping[str, int]
    """How many could not be followed to the horizon, by reason."""

    @property
    def outcome(self) -> Outcome:
        """The outcome of all the eligible, in the cohort's order."""
        assert self.cohort.outcome is not None
        return self.cohort.outcome

    @property
    def limits(self) -> Limits:
        return Limits.of(self.study.suppress_below)

    @property
    def excludes_anyone(self) -> bool:
        return len(self.everyone.follow_up) < self.cohort.size

    def of(self, column: Any) -> Any:
        """A column of the cohort, for the people compared."""
        return column[self.everyone.follow_up.rows]

    @cached_property
    def metrics(self) -> list[Metric]:
        """A standard metric that lacks something, such as cuts, is skipped unless the study names it."""
        named = self.study.metrics or ()
        chosen = study_metrics(self.study, self.outcome.type)
        return [metric for metric in chosen if metric.name in named or not self.everyone.lacks(metric)]

    def groups(self, group: Subgroup, *, numbered: bool = False) -> Categories:
        samples = self.everyone.samples
        column = samples[group.risk].risk if group.risk else self.of(source_column(group, self.cohort))
        return grouped(group, column, self.everyone.follow_up.weight, numbered=numbered)

    @cached_property
    def subgroups(self) -> dict[str, Categories]:
        """Each person's level of each of the study's subgroups."""
        return {group.name: self._subgroup(group) for group in self.study.subgroups}

    def _subgroup(self, group: Subgroup) -> Categories:
        study = self.study
        levels = self.groups(group, numbered=bool(study.imputations))
        if group.column and (
            group.column == study.id or (group.column == study.cluster and is_fragmented(levels))
        ):
            raise group.place.error(f"{group.column} identifies people or families, whom results never list")
        if (count := len(levels.counts())) > MAX_LEVELS:
            raise group.place.error(
                f"found {count:,} levels, at most {MAX_LEVELS}; give `bands` or `quantiles`"
            )
        return levels

    def analysis_sets(self) -> Iterator[AnalysisSet]:
        """Everyone, and then each subgroup."""
        return self.everyone.and_subgroups(self.subgroups)

    @cached_property
    def labelled_subgroups(self) -> dict[str, Categories]:
        """`subgroups` under the labels of results.csv."""
        complete = {name: with_unknown(levels) for name, levels in self.subgroups.items()}
        return {
            name: Categories(levels.codes, tuple(subgroup_label(name, level) for level in levels.levels))
            for name, levels in complete.items()
        }

    @property
    def with_everyone(self) -> list[Categories]:
        """`labelled_subgroups`, preceded by a column that puts everyone under the empty label."""
        everyone = Categories(np.zeros(len(self.status), dtype=np.int8), ("",))
        return [everyone, *self.labelled_subgroups.values()]

    @cached_property
    def status(self) -> Categories:
        return Categories(self.everyone.follow_up.status, STATUSES)

    @cached_property
    def totals(self) -> dict[str, int]:
        return {ALL: len(self.status), **self.status.counts()}

    @cached_property
    def eligible_status(self) -> Categories:
        status = self.status.spread(self.everyone.follow_up.rows, self.cohort.size)
        if self.excludes_anyone:
            others = np.flatnonzero(self.excluded.codes >= 0)
            follow_up = FollowUp.of(self.outcome[others], self.horizon)
            status.codes[others[follow_up.rows]] = follow_up.status
        return status

    @cached_property
    def eligible_totals(self) -> dict[str, int]:
        return {ALL: self.cohort.size, **self.eligible_status.counts()}

    @cached_property
    def unknown(self) -> dict[str, BoolArray]:
        """For each input of any model, the eligible to whom it applies and for whom it is not known."""
        unknown: dict[str, BoolArray] = {}
        for name, predicted in self.models.items():
            if predicted.model:
                for key, rows in predicted.model.unknown_inputs(self.cohort.datasets[name]).items():
                    unknown[key] = rows | unknown[key] if key in unknown else rows
        return unknown

    def unknown_parts(self, name: str) -> IntArray:
        """Four counts of an input: known and unknown among the excluded, and then among those compared."""
        return np.bincount(2 * (self.excluded.codes < 0) + self.unknown[name], minlength=4)

    @property
    def specs(self) -> dict[str, Spec]:
        return {name: each.model.spec for name, each in self.models.items() if each.model}


def at_longest_horizon(comparisons: Sequence[Comparison]) -> Comparison:
    """The one that the tables of participants describe."""
    return max(comparisons, key=lambda comparison: comparison.horizon or 0)
