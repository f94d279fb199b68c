"""The method `tice`, which rebuilds the BCSC model from a user's own cohort and rates."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from attrs import Factory, evolve, frozen

from riskbench import (
    Categories,
    CoxFit,
    Dataset,
    DataSettings,
    Fit,
    FitData,
    Fitter,
    InputError,
    RelativeRiskModel,
    Spec,
    Term,
    Variables,
    lay_out,
    load_model,
)
from riskbench.toolkit import Derived, FloatArray, Place, Rates, instead_of, structure, tree_of
from riskbench_bcsc.tice import ratios
from riskbench_bcsc.tice.curves import rate_block
from riskbench_bcsc.tice.prevalence import RACE, population_block, share_model

ENTRY_AGES = (35, 75)
MAX_ENTRIES = 40  # one at every yearly mammogram
# These adjust the ratios and stay out of the spec, where age and race choose the rates.
_ADJUSTMENTS = {
    "age": {"of": "age - 55"},
    "age^2": {"of": "(age - 55) ** 2"},
    "race": {
        "of": "race_group if fill(race, 'other') != 'other' else 'other'",
        "with_age": {"centre": 55, "degree": 1},
    },
}


@frozen(kw_only=True)
class TiceSettings:
    terms: Mapping[str, Term] | None = None
    """The risk factors. Default: the parent's, in the same forms."""
    adjust: Mapping[str, Term] | None = None
    """Default: age, age squared, race, and race by age."""
    derived: Mapping[str, Derived] = Factory(dict)
    ties: Literal["efron", "breslow"] = "efron"
    keep_interactions_below: float | None = None
    """A p-value: the highest power of age is dropped from one factor at a time, until all are below it."""
    ages: tuple[float, ...] = (40, 50, 60, 70)
    intervals: tuple[float, ...] = (0.25, 0.5, *range(1, 10))
    prevalence: DataSettings | None = None
    """Other data for the prevalence models, such as every mammogram. Default: each woman's first entry."""
    prevalence_from_age: float = 40
    incidence: Rates | None = None
    dcis: Rates | None = None
    death: Rates | None = None
    """Each is a table to fit a curve to. Default: the parent's curve."""
    place: Place = Place()

    def __attrs_post_init__(self) -> None:
        if np.any(np.diff([0, *self.intervals]) <= 0):
            raise self.place.at("intervals").error("expected rising years above 0")
        if self.keep_interactions_below is not None and not 0 < self.keep_interactions_below < 1:
            raise self.place.at("keep_interactions_below").error("expected a p-value such as 0.05")


class Tice(Fitter[TiceSettings]):
    name = "tice"
    settings_type = TiceSettings
    extends = True

    def __init__(self, settings: TiceSettings, outline: Spec, parent: Spec | None) -> None:
        super().__init__(settings, outline, parent)
        model = load_model(parent) if parent else None
        if not (isinstance(model, RelativeRiskModel) and RACE in model.numbers.derived):
            raise InputError("the method tice needs `parent: bcsc-bbd`, or a spec like it")
        self.numbers = model.spec.place.at("numbers")
        self.variables = Variables(outline.inputs, {**model.numbers.derived, **settings.derived})
        self.factors = settings.terms or {
            name: term.shape.term for name, term in model.predictor.terms.items()
        }
        adjustments = structure(tree_of(_ADJUSTMENTS), dict[str, Term])
        self.adjustments = adjustments if settings.adjust is None else settings.adjust
        for name, term in self.factors.items():
            if name in self.adjustments or name not in self.variables.blank.columns or term.of or term.bands:
                raise term.place.error("name a risk factor after a category, which `derived` may make")
        self.curves = {
            name: rate_block(rates, self.variables, exponential=name == "death")
            for name, rates in (
                ("incidence", settings.incidence),
                ("dcis", settings.dcis),
                ("death", settings.death),
            )
            if rates
        }
        self.reference = self._reference(settings.prevalence) if settings.prevalence else None

    def fit(self, data: FitData) -> Fit:
        settings = self.settings
        if data.outcome.time is None:
            raise InputError("the method tice needs follow-up times; give `time` or `dates` in `outcome`")
        # The model reads age in whole years, so it is fitted that way.
        people = data.inputs.with_columns({"age": np.floor(data.inputs.numbers("age") + 1e-9)})
        entries, fit = self._cox(people, data)
        shapes, estimates = entries.terms.shapes, fit.estimates
        text = estimates.printed()
        effects = {
            "source": "Partly conditional Cox regression; log hazard ratios with robust 95% intervals",
            "status": "derived",
            "scale": "log",
            "terms": {name: shapes[name].written(text) for name in self.factors},
        }
        women, weight = self.reference or _first_entries(people, data)
        counted = women.numbers("age") >= settings.prevalence_from_age
        population, absent = self._population(women[counted], weight[counted], entries, data)
        tables = {
            "coefficients": estimates.ratios(),
            "interactions": ratios.interaction_tests(shapes, estimates),
            "ratios_by_age": ratios.ratios_at_ages(shapes, estimates, settings.ages),
            "ratios_by_interval": []
            if data.in_fold
            else [*ratios.ratios_by_interval(entries, settings.intervals)],
            "baseline": ratios.baseline(fit, entries, data.fewest),
        }
        caveat = "Its ratios and their standardisation come from local data; it is not the BCSC's own model."
        if absent:
            caveat += f" Absent from the data, and given the largest race's prevalence: {', '.join(absent)}."
        return Fit(
            spec={"caveat": caveat, "development": None, "numbers": self._numbers(effects, population)},
            tables=tables,
            left_out=entries.terms.excluded.counts(),
            details={
                "events": str(entries.event.sum()),
                "ties": settings.ties,
                "rows for prevalence": str(counted.sum()),
            },
        )

    def _cox(self, people: Dataset, data: FitData) -> tuple[ratios.Entries, CoxFit]:
        wanted, threshold = {**self.adjustments, **self.factors}, self.settings.keep_interactions_below
        while True:
            terms = lay_out(wanted, self.variables, people)
            entries = ratios.Entries(
                terms, data.outcome[terms.known], data.event[terms.known], self.settings.ties
            )
            terms.require_events(entries.event)
            data.require_large(terms.group_sizes(data.fewest))
            fit = entries.fit()
            highest = {
                row["term"]: row["p_value"] for row in ratios.interaction_tests(terms.shapes, fit.estimates)
            }
            name = max(highest, key=highest.__getitem__, default=None)
            if threshold is None or name is None or highest[name] < threshold:
                return entries, fit
            by_age: Any = wanted[name].with_age
            lower = evolve(by_age, degree=by_age.degree - 1) if by_age.degree > 1 else None
            wanted[name] = evolve(wanted[name], with_age=lower)

    def _reference(self, settings: DataSettings) -> tuple[Dataset, FloatArray]:
        from riskbench.toolkit import load_cohort

        cohort = load_cohort(settings, {self.name: self.outline.inputs})
        people = cohort.datasets[self.name]
        if settings.inclusion_probability:
            raise settings.place.at("inclusion_probability").error("give its reciprocal under `weight`")
        weight = cohort.numbers(settings.weight) if settings.weight else np.ones(len(people))
        within = np.ones(len(people), dtype=bool)
        for rule in self.outline.scope.values():
            within &= rule.numbers(people.columns, len(people)) != 0
        return people[within], weight[within]

    def _population(
        self, people: Dataset, weight: FloatArray, entries: ratios.Entries, data: FitData
    ) -> tuple[dict[str, Any], list[str]]:
        """The spec's blocks, and the races that are absent from the data."""
        people, blocks = self.variables.complete(people), {}
        race = people.categories(RACE)
        data.require_large({f"the race {name!r} in the prevalence": n for name, n in race.counts().items()})
        for name in self.factors:
            column, labels = people.columns[name], entries.terms.shapes[name].levels
            if not labels:
                raise self.factors[name].place.error(
                    "a risk factor needs levels; cut it into bands in `derived`"
                )
            if not isinstance(column, Categories):
                column = Categories(np.nan_to_num(column, nan=-1).astype(np.int8), labels)
            cells: dict[str, Any] = {name: labels}
            if name == "benign_disease":
                # So that an unknown history of biopsy is averaged over, and a known one is not.
                cells = {"biopsy": ["no" if level == "none" else "yes" for level in labels], **cells}
            shares = share_model(people, column, weight, name)
            blocks[name] = population_block(shares, race.levels, cells, ENTRY_AGES)
        return blocks, [level for level in race.levels if level not in race.counts()]

    def _numbers(self, effects: Mapping[str, Any], population: Mapping[str, Any]) -> dict[str, Any]:
        old = self.numbers
        numbers: dict[str, Any] = {
            "effects": [effects],
            "population": instead_of(old.at("population").node, population),
        }
        if derived := self.settings.place.node.child("derived"):
            numbers["derived"] = derived
        for name, block in self.curves.items():
            if name == "incidence":
                numbers[name] = instead_of(old.at(name).node, block)
            else:
                numbers.setdefault("competing", {})[name] = block
        return numbers


def _first_entries(people: Dataset, data: FitData) -> tuple[Dataset, FloatArray]:
    """Further entries follow a biopsy, and would make biopsies look more common than they are."""
    weight = np.ones(len(people)) if data.outcome.weight is None else data.outcome.weight
    if data.outcome.reentry is not None:
        rows = np.flatnonzero(~data.outcome.reentry)
    elif data.outcome.cluster is not None:
        if (largest := np.bincount(data.outcome.cluster).max()) > MAX_ENTRIES:
            raise InputError(
                f"a cluster has {largest:,} rows, so it is not one woman's entries; map `entry_number` under "
                "`inputs`, as {value: 1} if each woman enters once"
            )
        by_age = np.argsort(data.inputs.numbers("age"), kind="stable")
        rows = by_age[np.unique(data.outcome.cluster[by_age], return_index=True)[1]]
    else:
        return people, weight
    return people[rows], weight[rows]
