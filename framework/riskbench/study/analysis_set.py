"""An analysis set: some people with every model's predictions. It is everyone, a subgroup or a resample."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
from attrs import Factory, evolve, frozen

from riskbench.censoring.cox_model import Covariates, in_censoring_groups
from riskbench.censoring.follow_up import FollowUp
from riskbench.columns import Categories, IntArray
from riskbench.metric import Metric
from riskbench.sample import Sample
from riskbench.spec.schema import Kind
from riskbench.stats.arithmetic import rows_by_code
from riskbench.stats.uncertainty import Clusters
from riskbench.study.subgroups import UNKNOWN, subgroup_label


@frozen(eq=False, kw_only=True)
class AnalysisSet:
    samples: Mapping[str, Sample]
    kinds: Mapping[str, Kind]
    reference: str
    thresholds: tuple[float, ...]
    cluster: IntArray | None
    """Consecutive codes from 0."""
    covariates: Covariates | None = None
    """What censoring may depend on, besides the predictions. None where the study chooses the strata."""
    refitted: Mapping[str, Sample] = Factory(dict)
    """In cross-validation: predictions from the fit of another fold."""
    label: str = ""

    @property
    def follow_up(self) -> FollowUp:
        return self.samples[self.reference].follow_up

    @property
    def cuts(self) -> tuple[float, ...]:
        return self.samples[self.reference].cuts

    @property
    def risk_models(self) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind != "score"]

    @property
    def units(self) -> int:
        """How many clusters, or people if they are independent."""
        return len(self.follow_up) if self.cluster is None else int(self.cluster.max()) + 1

    @cached_property
    def clusters(self) -> Clusters | None:
        return None if self.cluster is None else Clusters.of(self.cluster, self.follow_up.weight)

    @property
    def place(self) -> dict[str, object]:
        """The columns that say whom a row of any table is about."""
        return {"horizon": float(self.follow_up.horizon or np.nan), "subgroup": self.label}

    def compared(self) -> dict[str, Sample]:
        """Every model but the reference, with the reference's risks beside its own."""
        risk = self.samples[self.reference].risk
        others = (name for name in self.samples if name != self.reference)
        return {name: evolve(self.samples[name], reference_risk=risk) for name in others}

    def lacks(self, metric: Metric) -> str:
        """What the study would have to give for this metric, if anything."""
        if metric.subject == "comparison" and len(self.samples) < 2:
            return "a second model"
        if ("cuts" in metric.needs or metric.at == "cut") and not self.cuts:
            return "`cuts`"
        return "`thresholds`" if metric.at == "threshold" and not self.thresholds else ""

    def within(self, follow_up: FollowUp) -> "AnalysisSet":
        """The people of a subset of this follow-up."""
        return evolve(
            self,
            samples={name: sample.within(follow_up) for name, sample in self.samples.items()},
            refitted={name: sample.within(follow_up) for name, sample in self.refitted.items()},
            cluster=None if self.cluster is None else renumbered(self.cluster[follow_up.rows]),
            covariates=self.covariates and self.covariates[follow_up.rows],
        )

    def with_censoring_groups(self) -> "AnalysisSet":
        """With a censoring curve for each group of the censoring model, if these people need one."""
        if self.covariates is None:
            return self
        predictions = [(sample.risk, self.kinds[name]) for name, sample in self.samples.items()]
        if (grouped := in_censoring_groups(self.follow_up, predictions, self.covariates)) is None:
            return self
        people, traced = self.within(grouped), grouped.traced_through(self.follow_up)
        return evolve(
            people,
            samples={name: evolve(sample, follow_up=traced) for name, sample in people.samples.items()},
            refitted={name: evolve(sample, follow_up=traced) for name, sample in people.refitted.items()},
        )

    def and_subgroups(self, subgroups: Mapping[str, Categories]) -> Iterator["AnalysisSet"]:
        """These people, and then each level of each column as a cohort of its own, made in its turn."""
        yield self
        for column, levels in subgroups.items():
            names = (*levels.levels, UNKNOWN)
            codes = np.where(levels.codes < 0, names.index(UNKNOWN), levels.codes)
            for code, rows in rows_by_code(codes):
                part = (
                    self.follow_up.subset(rows)
                    if self.covariates is None
                    else self.follow_up.unstratified(rows)
                )
                yield evolve(
                    self.within(part).with_censoring_groups(), label=subgroup_label(column, names[code])
                )


def renumbered(codes: IntArray) -> IntArray:
    if codes.max() > 4 * len(codes):
        return np.unique(codes, return_inverse=True)[1]
    numbers: IntArray = np.cumsum(np.bincount(codes) > 0) - 1
    return numbers[codes]
