"""A set of people with every model's predictions: everyone, a subgroup or a resample."""

from collections.abc import Iterator, Mapping

import numpy as np
from attrs import evolve, frozen

from riskbench.columns import Categories, IntArray
from riskbench.metric import Metric
from riskbench.metrics.arithmetic import rows_by_code
from riskbench.metrics.follow_up import FollowUp
from riskbench.metrics.sample import Sample
from riskbench.spec.schema import Kind


@frozen(eq=False, kw_only=True)
class People:
    samples: Mapping[str, Sample]
    kinds: Mapping[str, Kind]
    reference: str
    thresholds: tuple[float, ...]
    cluster: IntArray | None
    """Consecutive codes from 0."""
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
        if (metric.needs_cuts or metric.at == "cut") and not self.cuts:
            return "`cuts`"
        return "`thresholds`" if metric.at == "threshold" and not self.thresholds else ""

    def subset(self, rows: IntArray, label: str = "") -> "People":
        """Some rows, in rising order and perhaps repeated, analysed as a cohort of their own."""
        follow_up = self.follow_up.subset(rows)
        samples = {name: sample.within(follow_up) for name, sample in self.samples.items()}
        cluster = None if self.cluster is None else renumbered(self.cluster[follow_up.rows])
        return evolve(self, samples=samples, cluster=cluster, label=label)

    def and_subgroups(self, subgroups: Mapping[str, Categories]) -> Iterator["People"]:
        """These people, and then each level of each column, made only when its turn comes."""
        yield self
        for column, levels in subgroups.items():
            names = (*levels.levels, "unknown")
            codes = np.where(levels.codes < 0, names.index("unknown"), levels.codes)
            for code, rows in rows_by_code(codes):
                yield self.subset(rows, f"{column}={names[code]}")


def renumbered(codes: IntArray) -> IntArray:
    return np.unique(codes, return_inverse=True)[1]
