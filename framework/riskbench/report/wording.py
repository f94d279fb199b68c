"""Sentences about what a study really ran, for the top of a report and for its methods."""

from collections.abc import Iterable, Iterator, Sequence

from riskbench.data.outcome_settings import OutcomeSettings
from riskbench.metric import Metric
from riskbench.study.characteristics import specs_of
from riskbench.study.entrants import TIMED, observed_kind
from riskbench.study.file import Subgroup, at_horizon
from riskbench.study.results import Results
from riskbench.study.run import Run
from riskbench.study.summary import at_horizon as rows_at
from riskbench.study.summary import count_text, horizon_text, percent_text, records

KINDS = {
    "absolute": "absolute risk",
    "net": "net risk",
    "probability": "a probability",
    "score": "a relative score",
}


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def title_of(run: Run) -> str:
    names = list(run.entrants)
    return run.study.title or f"Validation of {listed(names) if len(listed(names)) < 60 else 'risk models'}"


def people_text(results: Results, horizon: float | None) -> str:
    rows = rows_at(results.table, horizon)
    counts = [f"{count_text(row.n)} people, {count_text(row.events)} events" for row in records(rows.head(1))]
    return ": ".join(filter(None, (horizon_text(horizon), *counts)))


def estimand(run: Run) -> str:
    """Which kind of risk was compared."""
    outcome = run.cohort.outcome
    assert outcome is not None
    if outcome.time is None:
        return "The outcome is binary: observed risk is the share of people with the event."
    kind = observed_kind(outcome)
    how = (
        "allowing for competing events (Aalen-Johansen)"
        if kind == "absolute"
        else "since no competing events are declared (Kaplan-Meier)"
    )
    if others := [name for name, each in run.entrants.items() if each.prediction.kind in set(TIMED) - {kind}]:
        other = run.entrants[others[0]].prediction.kind
        return f"Observed risk is {kind}, {how}. It is set against {other} risk from {listed(others)}."
    return f"{kind.capitalize()} risk is compared, {how}."


def methods(results: Results) -> dict[str, str]:
    """Paragraphs by topic."""
    run = results.main.run
    metrics = {each.name: each for part in run.comparisons for each in part.analysis.metrics}.values()
    paragraphs = {
        "People": _people(results),
        "Outcome": _outcome(run),
        "Predictions": _predictions(run),
        "Measures": [each.method for each in metrics if each.subject != "comparison" and not each.at],
        "Reclassification": [each.method for each in metrics if each.subject == "comparison" and not each.at],
        "Thresholds": [each.method for each in metrics if each.at],
        "Groups": _grouping(results),
        "Uncertainty": _uncertainty(results, metrics),
        "Sensitivity analyses": _variations(results),
    }
    texts = {
        topic: " ".join(dict.fromkeys(filter(None, sentences))) for topic, sentences in paragraphs.items()
    }
    return {topic: text for topic, text in texts.items() if text}


def _groups(groups: Sequence[Subgroup]) -> str:
    return listed([group.name for group in groups])


def _people(results: Results) -> Iterator[str]:
    run, study = results.main.run, results.main.run.study
    counts = {row.step: count_text(row.n) for row in records(results.tables["flow"])}
    eligible = counts["eligible"] if any(run.cohort.flow.excluded.values()) else "all"
    yield f"Of {counts['read']} {'simulated ' * run.cohort.simulated}rows, {eligible} were eligible."
    if study.prepare:
        yield f"The rows were first prepared by {listed(list(study.prepare))}."
    if rules := [f"{name} ({rule.text})" for name, rule in study.include.items()]:
        yield f"The rules for inclusion were: {'; '.join(rules)}."
    if study.complete_cases:
        yield "Only complete cases were kept."
    sizes = "; ".join(people_text(results, horizon) for horizon in results.horizons)
    yield f"The analysis is of those whom every model could score ({sizes})."
    if study.weight or study.inclusion_probability:
        source = study.weight or f"the inverse of {study.inclusion_probability}"
        yield f"Estimates are weighted by {source}, and counts are not."


def _outcome(run: Run) -> Iterator[str]:
    for spec in specs_of(run).values():
        yield f"The predictions are of {spec.outcome.replace('_', ' ')}."
    if run.study.outcome:
        yield from _follow_up(run.study.outcome, run.study.at_age_cap == "shorten")
    yield estimand(run)
    differs = len({comparison.analysis.censoring for comparison in run.comparisons}) > 1
    for comparison in run.comparisons:
        yield f"At {horizon_text(comparison.horizon)}: " * differs + comparison.analysis.censoring
    if run.study.censoring_strata:
        yield f"The strata of censoring were by {_groups(run.study.censoring_strata)}."


def _follow_up(outcome: OutcomeSettings, shortened: bool) -> Iterator[str]:
    if ends := outcome.dates or outcome.ages:
        roles = {"the event": ends.event, "a competing event": ends.competing, "censoring": ends.censored}
        parts = [f"{role} ({', '.join(columns)})" for role, columns in roles.items() if columns]
        parts += ["the end of coverage"] * bool(outcome.dates and outcome.dates.end)
        yield f"Follow-up ran from {ends.entry} to the first of {listed(parts)}."
    else:
        competing = f", and a competing event by {' or '.join(outcome.competing)}" * bool(outcome.competing)
        yield f"The event was marked by {outcome.status} = {' or '.join(outcome.event)}{competing}."
    if outcome.lag:
        yield f"The clock started {outcome.lag.years * 12:.3g} months after entry."
    if outcome.max_years:
        yield f"Follow-up stopped after {horizon_text(outcome.max_years)}."
    if outcome.max_age:
        fate = "had their risk predicted to that age" if shortened else "were counted out"
        yield f"Follow-up stopped at age {outcome.max_age:g}."
        yield f"Those who would reach that age before a horizon {fate}."


def _predictions(run: Run) -> Iterator[str]:
    study, sources = run.study, citations(run)
    for name, entrant in run.entrants.items():
        kind = KINDS[entrant.prediction.kind]
        if model := entrant.model:
            options = [f"{key} = {value}" for key, value in model.options.items() if value]
            cited = f"{model.spec.title} [{sources.index(model.spec.citation) + 1}]"
            yield f"{name}, the {cited}, gave {kind}{f' with {listed(options)}' * bool(options)}."
        else:
            yield f"{name} was supplied as {kind}."
    if len(run.entrants) > 1:
        reference = study.reference or next(iter(run.entrants))
        yield f"Differences are each model minus {reference}, on the same people."
    if study.strata:
        yield f"People were ranked only against others of the same {_groups(study.strata)}."
    elif any(model.strata is not None for model in run.comparisons[0].scored.values()):
        yield "People were ranked only within the strata that the models define."
    if fit := study.intercepts:
        yield "Scores became probabilities through an intercept for each stratum."
        if fit.folds:
            yield f"The intercepts were cross-fitted in {fit.folds} folds."
        else:
            yield f"The intercepts were fitted on a random {fit.training:.0%}, who were not evaluated."
        yield "Everyone was then ranked together, across strata." * (fit.ranking == "across")


def citations(run: Run) -> list[str]:
    return list(dict.fromkeys(spec.citation for spec in specs_of(run).values()))


def _grouping(results: Results) -> Iterator[str]:
    run = results.main.run
    if len(results.tables["calibration"]):
        yield f"Calibration is drawn in {risk_groups(run)}, with Wilson intervals for observed risk."
    for horizon in results.horizons:
        if cuts := at_horizon(run.study.cuts, horizon, ()):
            at = f" at {horizon_text(horizon)}" * bool(horizon)
            yield f"Categories of risk{at} were cut at {listed([percent_text(cut) for cut in cuts])}."
    if run.study.subgroups:
        yield f"Subgroups were by {_groups(run.study.subgroups)}, each analysed as a cohort of its own."


def risk_groups(run: Run) -> str:
    groups = run.study.calibration_groups
    if groups.cuts:
        return f"groups cut at {listed([percent_text(cut) for cut in groups.cuts])}"
    if groups.width:
        return f"groups {percent_text(groups.width)} wide"
    return f"{groups.quantiles or 10} quantile groups of risk"


def _uncertainty(results: Results, metrics: Iterable[Metric]) -> Iterator[str]:
    study, outcome = results.main.run.study, results.main.run.comparisons[0].outcome
    within = f", summed within clusters{f' ({study.cluster})' * bool(study.cluster)}"
    yield (
        f"Intervals are {percent_text(study.confidence)}, from infinitesimal jackknife errors"
        f"{within * (outcome.cluster is not None)}, and take the predictions as fixed."
    )
    for metric in metrics:
        if metric.jackknife_exception:
            yield f"{metric.label} is an exception: {metric.jackknife_exception}."
    if study.bootstrap:
        yield f"Measures without such an error have one from {study.bootstrap:,} bootstrap resamples."
    yield "P-values are two-sided, and are not adjusted for the number of comparisons."
    yield from results.main.notes


def _variations(results: Results) -> Iterator[str]:
    for name, changes in results.main.run.study.variations.items():
        if name in results.variations and isinstance(changes.value, dict):
            yield f"The variation “{name}” changed the study's {listed(list(changes.value))}."
