"""Every metric for every model, subgroup and threshold at one horizon."""

from collections.abc import Mapping

import pandas as pd
from attrs import Factory, frozen

from riskbench.columns import Categories, FloatArray
from riskbench.dataset import Outcome
from riskbench.metric import Metric
from riskbench.spec.schema import Kind
from riskbench.study.curves import RiskGroups


@frozen(eq=False)
class Scored:
    """One model's finite predictions at one horizon."""

    values: FloatArray
    kind: Kind
    strata: Categories | None = None
    """People are ranked only against others of their stratum."""
    to_potential_end: FloatArray | None = None
    """Net risk to the horizon or to the person's potential end of follow-up, whichever comes first."""


@frozen
class Plan:
    metrics: tuple[str | Metric, ...] | None = None
    """Default: the standard set, which `standard` also stands for."""
    reference: str | None = None
    """Default: the first model."""
    cuts: tuple[float, ...] = ()
    thresholds: tuple[float, ...] | None = None
    """Default: the cuts."""
    groups: RiskGroups = Factory(RiskGroups)
    confidence: float = 0.95
    bootstrap: int = 0
    seed: int = 1


@frozen(eq=False)
class Analysis:
    table: pd.DataFrame
    """The columns of results.csv. Empty text is "", and an empty number is NaN."""
    notes: tuple[str, ...]
    """Sentences about what was assumed or left out."""
    metrics: tuple[Metric, ...]
    """Those in the table, in its order."""
    censoring: str
    """A sentence for the methods on how censoring was allowed for; empty for a binary outcome."""

    def curves(self) -> dict[str, pd.DataFrame]:
        """The tables that `riskbench.study.curves` describes, computed now."""
        raise NotImplementedError


def analyse(
    outcome: Outcome,
    horizon: float | None,
    predictions: Mapping[str, Scored],
    plan: Plan,
    *,
    subgroups: Mapping[str, Categories] | None = None,
    censoring_strata: Categories | None = None,
    age: FloatArray | None = None,
) -> Analysis:
    """Without `censoring_strata`, censoring is estimated within bands of `age`; without either, for all."""
    raise NotImplementedError
