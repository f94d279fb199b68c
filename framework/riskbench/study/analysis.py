"""Every metric for every model, subgroup and threshold at one horizon."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from attrs import Factory, evolve, frozen

from riskbench import registry
from riskbench.censoring.cox_model import SIGNIFICANCE, Covariates, can_be_grouped
from riskbench.censoring.follow_up import FollowUp
from riskbench.censoring.strata import Strata
from riskbench.columns import Categories, FloatArray, Rows
from riskbench.dataset import Outcome
from riskbench.errors import InputError
from riskbench.metric import Metric
from riskbench.sample import Sample
from riskbench.spec.schema import Kind
from riskbench.study.analysis_set import People, renumbered
from riskbench.study.estimation import result_rows
from riskbench.study.inference import RESULT_COLUMNS, UNCERTAINTY_COLUMNS
from riskbench.study.limits import NO_LIMITS, Limits
from riskbench.study.notes import Note
from riskbench.study.settings import RiskGroups
from riskbench.study.tables.curves import curve_tables


@frozen(eq=False)
class Scored:
    """One model's finite predictions at one horizon."""

    values: FloatArray
    kind: Kind
    strata: Categories | None = None
    """People are ranked only against others of their stratum."""
    expected_events: FloatArray | None = None
    """Each person's expected number of events, for `eo_ratio_counts`."""
    ranked_by: FloatArray | None = None
    """The score behind a probability, where that is what orders people."""
    refitted: FloatArray | None = None
    """In cross-validation: predictions from the fit of another fold."""

    def __getitem__(self, rows: Rows) -> "Scored":
        names = ("values", "strata", "expected_events", "ranked_by", "refitted")
        arrays = {name: getattr(self, name) for name in names}
        return evolve(self, **{name: values[rows] for name, values in arrays.items() if values is not None})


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
    folds: int = 0
    """Of the cross-validation that made the predictions, if one did."""


@frozen(eq=False)
class Analysis:
    rows: pd.DataFrame
    """`table`, with the columns that pooling needs too."""
    headlines: tuple[Note, ...]
    """What a reader must know before any number."""
    notes: tuple[Note, ...]
    """What else was assumed or left out."""
    metrics: tuple[Metric, ...]
    """Those in the table, in its order."""
    censoring: str
    """A sentence for the methods on how censoring was allowed for; empty for a binary outcome."""
    everyone: People
    _subgroups: Mapping[str, Categories]
    _plan: Plan

    @property
    def table(self) -> pd.DataFrame:
        """The columns of results.csv. Empty text is "", and an empty number is NaN."""
        return self.rows[list(RESULT_COLUMNS)]

    def curves(self, limits: Limits = NO_LIMITS) -> dict[str, pd.DataFrame]:
        """The tables that `riskbench.study.tables.curve_columns` describes, computed now."""
        sets = self.everyone.and_subgroups(self._subgroups)
        return curve_tables(sets, self._plan.groups, self._plan.confidence, limits)


def analyse(
    outcome: Outcome,
    horizon: float | None,
    predictions: Mapping[str, Scored],
    plan: Plan,
    *,
    subgroups: Mapping[str, Categories] | None = None,
    censoring_strata: Categories | None = None,
    covariates: Covariates | None = None,
) -> Analysis:
    """Censoring is estimated within `censoring_strata`; or, given `covariates`, as a model of it shows."""
    everyone = _people(follow(outcome, horizon, censoring_strata), outcome, predictions, plan, covariates)
    subgroups = {name: levels[everyone.follow_up.rows] for name, levels in (subgroups or {}).items()}
    metrics = tuple(_chosen(plan.metrics, everyone))
    rows = [
        row
        for people in everyone.and_subgroups(subgroups)
        for row in result_rows(people, metrics, plan.confidence, plan.bootstrap, plan.seed, plan.folds)
    ]
    return Analysis(
        pd.DataFrame(rows, columns=[*RESULT_COLUMNS, *UNCERTAINTY_COLUMNS]),
        tuple(_headlines(everyone)),
        tuple(_notes(everyone.follow_up, len(outcome.status))),
        metrics,
        _censoring(everyone),
        everyone,
        subgroups,
        plan,
    )


def follow(outcome: Outcome, horizon: float | None, censoring_strata: Categories | None = None) -> FollowUp:
    """The follow-up that `analyse` uses, which leaves out rows of weight 0."""
    if outcome.time is not None and horizon is None:
        raise InputError("an outcome with follow-up times needs `horizons`, in years")
    if not len(outcome.status) or (outcome.weight is not None and not outcome.weight.any()):
        raise InputError("there is nobody to evaluate: no row is left, or every weight is 0")
    strata = None if censoring_strata is None else Strata.of_levels(censoring_strata)
    if outcome.weight is None or outcome.weight.all():
        follow_up = FollowUp.of(outcome, horizon, strata)
    else:
        kept = np.flatnonzero(outcome.weight)
        follow_up = FollowUp.of(outcome[kept], horizon, strata and strata[kept])
        follow_up = evolve(follow_up, rows=kept[follow_up.rows])
    if outcome.time is not None and not follow_up.complete:
        raise InputError(
            f"nobody is followed to the horizon of {horizon:g} years: the longest follow-up is "
            f"{outcome.time[follow_up.rows].max():.6g} years. Choose a shorter horizon, or check `time_unit`"
        )
    return follow_up


def _people(
    follow_up: FollowUp,
    outcome: Outcome,
    predictions: Mapping[str, Scored],
    plan: Plan,
    covariates: Covariates | None,
) -> People:
    samples = {
        name: Sample(
            follow_up,
            scored.values,
            None if scored.strata is None else scored.strata.codes.astype(np.int64) + 1,
            scored.expected_events,
            scored.ranked_by,
            plan.cuts,
        ).within(follow_up)
        for name, scored in predictions.items()
    }
    refitted = {
        name: Sample(follow_up, scored.refitted[follow_up.rows], samples[name].strata, cuts=plan.cuts)
        for name, scored in predictions.items()
        if scored.refitted is not None
    }
    return People(
        samples=samples,
        refitted=refitted,
        covariates=covariates and covariates[follow_up.rows],
        kinds={name: scored.kind for name, scored in predictions.items()},
        reference=plan.reference or next(iter(predictions)),
        thresholds=plan.cuts if plan.thresholds is None else plan.thresholds,
        cluster=None if outcome.cluster is None else renumbered(outcome.cluster[follow_up.rows]),
    ).with_censoring_groups()


def _chosen(named: Sequence[str | Metric] | None, people: People) -> list[Metric]:
    registered = registry.metrics()
    chosen = []
    for name in ("standard",) if named is None else named:
        if name == "standard":
            standard = (
                metric for metric in registered.values() if people.follow_up.outcome in metric.standard
            )
            chosen += [metric for metric in standard if not people.lacks(metric)]
        else:
            chosen.append(
                name if isinstance(name, Metric) else registry.pick(registered, name, "metric", "metrics")
            )
    return list({metric.name: metric for metric in chosen}.values())


def _headlines(everyone: People) -> Iterator[Note]:
    follow_up = everyone.follow_up
    if everyone.covariates is not None and follow_up.adjusted:
        yield Note(
            f"Censoring depends on {_censoring_terms(everyone.covariates, 'or')}, so results are adjusted by "
            f"inverse probability of censoring weighting (IPCW) within {len(follow_up.starts)} groups.",
            estimates=f"Observed risk is {100 * follow_up.risk:.3g}%, where the plain {follow_up.estimator} "
            f"estimate is {100 * follow_up.plain_risk:.3g}%.",
        )


def _notes(follow_up: FollowUp, given: int) -> Iterator[Note]:
    if given > len(follow_up):
        yield Note("Rows with a weight of 0 were left out", given - len(follow_up))
    if follow_up.strata is not None and not follow_up.strata.ordered and follow_up.merged:
        yield Note(
            "People in a censoring stratum with nobody followed to the horizon share the censoring curve of "
            "the stratum in which most people reach it",
            follow_up.merged,
        )


def _censoring(everyone: People) -> str:
    follow_up, covariates = everyone.follow_up, everyone.covariates
    if follow_up.outcome == "binary":
        return ""
    if not follow_up.censored.any():
        return "Nobody was censored before the horizon."
    weights = "Inverse probability of censoring weights (IPCW) come from the reverse Kaplan-Meier curve"
    count = len(follow_up.starts)
    if covariates is None:
        return f"{weights}, estimated {f'within {count} strata' if count > 1 else 'for everyone together'}."
    terms = _censoring_terms(covariates, "and")
    if count > 1:
        return (
            f"A Cox model of censoring on {terms} was significant (robust score test, p < {SIGNIFICANCE}). "
            f"{weights}, estimated within {count} quantile groups of that model's linear predictor."
        )
    if not can_be_grouped(follow_up):
        return f"{weights}, estimated for everyone together, as too few reach the horizon to form groups."
    return (
        f"{weights}, estimated for everyone together, as a Cox model of censoring on {terms} "
        f"gave no cause to form groups (robust score test at {SIGNIFICANCE:.0%})."
    )


def _censoring_terms(covariates: Covariates, conjunction: str) -> str:
    known = {"age": covariates.age, "repeat entry": covariates.reentry}
    others = ", ".join(name for name, values in known.items() if values is not None)
    return f"{others} {conjunction} predicted risk" if others else "predicted risk"
