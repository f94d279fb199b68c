"""Sentences about what a study really ran, for the top of a report and for its methods."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from riskbench.config.tree import Place
from riskbench.data.settings import OutcomeSettings
from riskbench.frames import records
from riskbench.metric import Metric
from riskbench.spec.schema import TIMED, Spec
from riskbench.study.predictions import observed_kind
from riskbench.study.results import Results
from riskbench.study.settings import Subgroup, at_horizon
from riskbench.study.summary import count_text, horizon_text, percent_text, rows_at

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


def title_of(results: Results) -> str:
    names = list(results.models)
    return (
        results.study.title or f"Validation of {listed(names) if len(listed(names)) < 60 else 'risk models'}"
    )


def people_text(results: Results, horizon: float | None) -> str:
    return ": ".join(filter(None, (horizon_text(horizon), size_text(results, horizon))))


def size_text(results: Results, horizon: float | None) -> str:
    rows = records(rows_at(results.table, horizon).head(1))
    return "".join(f"{count_text(row.n)} people, {count_text(row.events)} events" for row in rows)


def estimand(results: Results) -> str:
    """Which kind of risk was compared."""
    kinds = {name: each.supplied_kind for name, each in results.models.items() if each.supplied_kind in TIMED}
    kind = observed_kind(results.outcome)
    if results.outcome == "binary":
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
    valued = set(results.table.dropna(subset="estimate")["metric"])
    metrics = [metric for name, metric in results.metrics.items() if name in valued]
    paragraphs = {
        "People": _people(results),
        "Outcome": _outcome(results),
        "Predictions": _predictions(results),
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
    study = results.study
    counts = {row.step: count_text(row.n) for row in records(results.tables["flow"])}
    eligible = (
        counts["eligible"]
        if results.tables["flow"].query("step == 'excluded'")["n"].fillna(1).any()
        else "all"
    )
    rows = "simulated rows" if results.simulated else "rows"
    yield f"Of {counts['read']} {rows}, {eligible} were eligible."
    if study.prepare:
        yield f"The rows were first prepared by {listed(list(study.prepare))}."
    if rules := [f"{name} ({rule.text})" for name, rule in study.include.items()]:
        yield f"The rules for inclusion were: {'; '.join(rules)}."
    if study.complete_cases:
        yield "Only complete cases were kept."
    sizes = "; ".join(people_text(results, horizon) for horizon in results.horizons)
    yield f"The analysis is of those whom every model could score ({sizes})."
    if results.clustered:
        yield "Counts are of rows, so a person who enters more than once is counted each time."
    if study.weight or study.inclusion_probability:
        source = study.weight or f"the inverse of {study.inclusion_probability}"
        yield f"Estimates are weighted by {source}, and counts are not."


def _outcome(results: Results) -> Iterator[str]:
    for spec in _specs(results):
        yield f"The predictions are of {spec.outcome.replace('_', ' ')}."
    if results.study.outcome:
        yield from _follow_up(results.study.outcome, results.study.at_age_cap == "shorten")
    yield estimand(results)
    differs = len(set(results.censoring.values())) > 1
    for horizon, method in results.censoring.items():
        yield f"At {horizon_text(horizon)}: {method}" if differs else method
    if results.study.censoring_strata:
        yield f"The strata of censoring were by {_groups(results.study.censoring_strata)}."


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
        handling = "had their risk predicted to that age" if shortened else "were excluded"
        yield f"Follow-up stopped at age {outcome.max_age:g}."
        yield f"Those who would reach that age before a horizon {handling}."


def _predictions(results: Results) -> Iterator[str]:
    study, sources = results.study, citations(results)
    for name, model in results.models.items():
        kind = _KINDS[model.supplied_kind]
        if model.spec:
            options = [f"{key} = {value}" for key, value in model.options.items()]
            cited = f"{model.spec.title} [{sources.index(model.spec.citation) + 1}]"
            yield f"{name} ({cited}) gave {kind}{f', with {listed(options)}' if options else ''}."
        else:
            yield f"{name} was supplied as {kind}."
    if len(results.models) > 1:
        reference = study.reference or next(iter(results.models))
        yield f"Differences are each model minus {reference}, on the same people."
    strata = [group.name for group in study.strata]
    if any(each.stratified for each in results.models.values()):
        strata.append("the models' own strata")
    if strata and not (study.intercepts and study.intercepts.ranking == "across"):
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


def _specs(results: Results) -> list[Spec]:
    return [model.spec for model in results.models.values() if model.spec]


def citations(results: Results) -> list[str]:
    return list(dict.fromkeys(spec.citation for spec in _specs(results)))


def _grouping(results: Results) -> Iterator[str]:
    if len(results.tables["calibration"]):
        yield f"Calibration is drawn in {risk_groups(results)}, with Wilson intervals for observed risk."
    for horizon in results.horizons:
        if cuts := at_horizon(results.study.cuts, horizon, ()):
            at = f" at {horizon_text(horizon)}" if horizon else ""
            yield f"Categories of risk{at} were cut at {listed([percent_text(cut) for cut in cuts])}."
    if results.study.subgroups:
        yield f"Subgroups were by {_groups(results.study.subgroups)}, each analysed as a cohort of its own."


def risk_groups(results: Results) -> str:
    groups = results.study.calibration_groups
    if groups.cuts:
        return f"groups cut at {listed([percent_text(cut) for cut in groups.cuts])}"
    if groups.width:
        return f"groups {percent_text(groups.width)} wide"
    return f"{groups.quantiles or 10} quantile groups of risk"


def _uncertainty(results: Results, metrics: Iterable[Metric]) -> Iterator[str]:
    study = results.study
    yield "Standard errors are from the infinitesimal jackknife, and take the predictions as fixed."
    yield (
        f"Confidence intervals are {percent_text(study.confidence)}. They are Wilson's for proportions, and "
        "their differences gain half a person on either side (after Agresti and Min 2005). Others use a t "
        "distribution on Satterthwaite's degrees of freedom, and the logit scale if they lie between 0 and 1."
    )
    if results.clustered:
        yield (
            "Standard errors are cluster-robust. "
            f"Influence was summed within clusters{f' ({study.cluster})' if study.cluster else ''}, and "
            "intervals are corrected for few or unequal clusters (after Bell and McCaffrey 2002)."
        )
    for metric in metrics:
        if metric.jackknife_exception:
            yield f"{metric.label} is an exception: {metric.jackknife_exception}."
    if study.bootstrap:
        yield f"Where that does not apply, standard errors are from {study.bootstrap:,} bootstrap resamples."
    yield "P-values are two-sided, and are not adjusted for the number of comparisons."
    yield from results.design_notes


def _variations(results: Results) -> Iterator[str]:
    for name, changes in results.study.variations.items():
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
