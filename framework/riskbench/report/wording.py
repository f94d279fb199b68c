"""Sentences about what a study really ran, for the top of a report and for its methods."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from riskbench.config.tree import Place
from riskbench.data.outcome_settings import OutcomeSettings
from riskbench.frames import records
from riskbench.metric import Metric
from riskbench.spec.schema import TIMED
from riskbench.study.predictions import observed_kind
from riskbench.study.results import Results
from riskbench.study.selection import Run
from riskbench.study.settings import Subgroup, at_horizon
from riskbench.study.summary import count_text, horizon_text, percent_text, rows_at
from riskbench.study.tables.table_one import specs_of

_KINDS = {
    "absolute": "absolute risk",
    "net": "net risk",
    "probability": "a probability",
    "score": "a relative score",
}
_OBSERVED = {
    "absolute": "allowing for competing events (Aalen-Johansen)",
    "net": "since no competing events are declared (Kaplan-Meier)",
}


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def title_of(run: Run) -> str:
    names = list(run.entrants)
    return run.study.title or f"Validation of {listed(names) if len(listed(names)) < 60 else 'risk models'}"


def people_text(results: Results, horizon: float | None) -> str:
    return ": ".join(filter(None, (horizon_text(horizon), size_text(results, horizon))))


def size_text(results: Results, horizon: float | None) -> str:
    rows = records(rows_at(results.table, horizon).head(1))
    return "".join(f"{count_text(row.n)} people, {count_text(row.events)} events" for row in rows)


def estimand(run: Run) -> str:
    """Which kind of risk was compared."""
    outcome = run.cohort.outcome
    assert outcome is not None
    kinds = {
        name: each.prediction.kind for name, each in run.entrants.items() if each.prediction.kind in TIMED
    }
    kind = observed_kind(outcome)
    if outcome.time is None:
        sentence = "The outcome is binary: observed risk is the share of people with the event."
    else:
        kinds = {name: each for name, each in kinds.items() if each != kind}
        subject = f"Observed risk is {kind}" if kinds else f"{kind.capitalize()} risk is compared"
        sentence = f"{subject}, {_OBSERVED[kind]}."
    given = {each: listed([name for name in kinds if kinds[name] == each]) for each in kinds.values()}
    return sentence + "".join(
        f" It is set against {each} risk from {names}." for each, names in given.items()
    )


def methods(results: Results) -> dict[str, str]:
    """Paragraphs by topic."""
    run = results.main.run
    valued = set(results.table.dropna(subset="estimate")["metric"])
    metrics = [metric for name, metric in results.metrics.items() if name in valued]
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
    rows = "simulated rows" if run.cohort.simulated else "rows"
    yield f"Of {counts['read']} {rows}, {eligible} were eligible."
    if study.prepare:
        yield f"The rows were first prepared by {listed(list(study.prepare))}."
    if rules := [f"{name} ({rule.text})" for name, rule in study.include.items()]:
        yield f"The rules for inclusion were: {'; '.join(rules)}."
    if study.complete_cases:
        yield "Only complete cases were kept."
    sizes = "; ".join(people_text(results, horizon) for horizon in results.horizons)
    yield f"The analysis is of those whom every model could score ({sizes})."
    if run.comparisons[0].outcome.cluster is not None:
        yield "Counts are of rows, so a person who enters more than once is counted each time."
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
        yield (f"At {horizon_text(comparison.horizon)}: " if differs else "") + comparison.analysis.censoring
    if run.study.censoring_strata:
        yield f"The strata of censoring were by {_groups(run.study.censoring_strata)}."


def _follow_up(outcome: OutcomeSettings, shortened: bool) -> Iterator[str]:
    if ends := outcome.dates or outcome.ages:
        roles = {"the event": ends.event, "a competing event": ends.competing, "censoring": ends.censored}
        parts = [f"{role} ({', '.join(columns)})" for role, columns in roles.items() if columns]
        parts += ["the end of coverage"] if outcome.dates and outcome.dates.end else []
        yield f"Follow-up ran from {ends.entry} to the first of {listed(parts)}."
    else:
        competing = (
            f", and a competing event by {' or '.join(outcome.competing)}" if outcome.competing else ""
        )
        yield f"The event was marked by {outcome.status} = {' or '.join(outcome.event)}{competing}."
    if outcome.lag:
        yield f"The clock started {outcome.lag.years * 12:.3g} months after entry, with inputs as at entry."
    if outcome.max_years:
        yield f"Follow-up stopped after {horizon_text(outcome.max_years)}."
    if outcome.max_age:
        fate = "had their risk predicted to that age" if shortened else "were excluded"
        yield f"Follow-up stopped at age {outcome.max_age:g}."
        yield f"Those who would reach that age before a horizon {fate}."


def _predictions(run: Run) -> Iterator[str]:
    study, sources = run.study, citations(run)
    for name, entrant in run.entrants.items():
        kind = _KINDS[entrant.prediction.kind]
        if model := entrant.model:
            options = [
                _setting(key, value)
                for key, value in model.options.items()
                if value and key not in model.subject_options
            ]
            cited = f"{model.spec.title} [{sources.index(model.spec.citation) + 1}]"
            yield f"{name} ({cited}) gave {kind}{f', with {listed(options)}' if options else ''}."
        else:
            yield f"{name} was supplied as {kind}."
    if len(run.entrants) > 1:
        reference = study.reference or next(iter(run.entrants))
        yield f"Differences are each model minus {reference}, on the same people."
    strata = [group.name for group in study.strata]
    if any(each.prediction.strata for each in run.entrants.values()):
        strata.append("the models' own strata")
    if strata and any(model.strata is not None for model in run.comparisons[0].scored.values()):
        yield f"People were ranked only against others of their stratum, by {listed(strata)}."
    if fit := study.intercepts:
        by = f" for each stratum, by {listed(strata)}" if strata else ""
        yield f"Scores became probabilities through an intercept{by}."
        if fit.folds:
            yield f"The intercepts were cross-fitted in {fit.folds} folds."
        else:
            yield f"The intercepts were fitted on a random {fit.training:.0%}, who were not evaluated."
        if fit.ranking == "across":
            yield "Everyone was ranked together, across strata."


def citations(run: Run) -> list[str]:
    return list(dict.fromkeys(spec.citation for spec in specs_of(run).values()))


def _grouping(results: Results) -> Iterator[str]:
    run = results.main.run
    if len(results.tables["calibration"]):
        yield f"Calibration is drawn in {risk_groups(run)}, with Wilson intervals for observed risk."
    for horizon in results.horizons:
        if cuts := at_horizon(run.study.cuts, horizon, ()):
            at = f" at {horizon_text(horizon)}" if horizon else ""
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
    yield "Standard errors are from the infinitesimal jackknife, and take the predictions as fixed."
    yield (
        f"Confidence intervals are {percent_text(study.confidence)}. They are Wilson's for proportions, and "
        "their differences gain half a person on either side (after Agresti and Min 2005). Others use a t "
        "distribution on Satterthwaite's degrees of freedom, and the logit scale if they lie between 0 and 1."
    )
    if outcome.cluster is not None:
        yield (
            f"Influence was summed within clusters{f' ({study.cluster})' if study.cluster else ''}, and "
            "intervals are corrected for few or unequal clusters (after Bell and McCaffrey 2002)."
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
        values = defaultdict[str, list[str]](list)
        for place, text in Place(changes).leaves():
            values[".".join(key for key in place.keys if isinstance(key, str))].append(text)
        settings = [_setting(key, *texts) for key, texts in values.items()]
        cleared = [f"no {place.key}" for place in Place(changes).children() if not any(place.leaves())]
        if name in results.variations and (settings or cleared):
            yield f"The variation “{name}” had {'; '.join([*settings, *cleared])}."


def _setting(key: str, *values: str) -> str:
    """A path is cut to its file's name, so that the report is the same on any machine."""
    return (
        f"{key} = {', '.join(path.name if (path := Path(text)).is_absolute() else text for text in values)}"
    )
