"""Remarks on a study. Numbers are kept apart from the words, so that `suppress_below` can hide them."""

from collections.abc import Iterator

from attrs import frozen

from riskbench.censoring.cox_model import SIGNIFICANCE, Covariates, can_be_grouped
from riskbench.study.analysis_set import AnalysisSet
from riskbench.study.comparison import Comparison

SUPPRESSED = "suppressed: it would reveal a small count"


@frozen
class Note:
    text: str
    """A whole sentence; with a count, the part before the colon."""
    count: int | None = None
    estimates: str = ""
    """A further sentence that gives results for everyone."""

    def sentence(self, hide_count: bool = False, hide_estimates: bool = False) -> str:
        if self.count is None:
            return self.text if hide_estimates else f"{self.text} {self.estimates}".strip()
        return f"{self.text}: {'count suppressed' if hide_count else format(self.count, ',')}."


def headlines(comparison: Comparison) -> Iterator[Note]:
    """What a reader must know before any number."""
    everyone, follow_up = comparison.everyone, comparison.everyone.follow_up
    for reason, count in comparison.unreachable.items():
        if count:
            yield Note(f"People excluded because {reason}", count)
    if everyone.covariates is not None and follow_up.adjusted:
        yield Note(
            f"Censoring depends on {_censoring_terms(everyone.covariates, 'or')}, so results are adjusted by "
            f"inverse probability of censoring weighting (IPCW) within {len(follow_up.starts)} groups.",
            estimates=f"Observed risk is {100 * follow_up.risk:.3g}%, where the plain {follow_up.estimator} "
            f"estimate is {100 * follow_up.plain_risk:.3g}%.",
        )


def remarks(comparison: Comparison) -> Iterator[Note]:
    """What else was assumed."""
    follow_up = comparison.everyone.follow_up
    if follow_up.strata is not None and not follow_up.strata.ordered and follow_up.merged:
        yield Note(
            "People in a censoring stratum with nobody followed to the horizon share the censoring curve of "
            "the stratum in which most people reach it",
            follow_up.merged,
        )


def censoring_method(everyone: AnalysisSet) -> str:
    """How censoring was allowed for; empty for a binary outcome."""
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
