"""The built-in engine for relative risks joined to a population's incidence and competing rates."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import numpy as np
from attrs import evolve, frozen

from riskbench.columns import FloatArray, IntArray, is_unknown
from riskbench.dataset import Dataset
from riskbench.engines.inputs import without_unread
from riskbench.engines.predictor import Predictor, PredictorNumbers, summed
from riskbench.engines.projection import Projection, ProjectionNumbers
from riskbench.engines.reference import Reference, ReferenceSample
from riskbench.model import Computed, Model, Years
from riskbench.spec.schema import Kind, Spec
from riskbench.stats.distinct import distinct

STANDARDISATION = "standardisation"


@frozen(kw_only=True)
class RelativeRiskNumbers(PredictorNumbers, ProjectionNumbers):
    standardise: Literal["attributable", "population", "reference", "none"]
    """The block that relates the ratios to the incidence; `none` if that is already the baseline hazard."""
    reference: Reference | None = None


class RelativeRiskModel(Model[RelativeRiskNumbers]):
    """The engine `relative_risk`: relative risks applied to a population's incidence and competing rates.

    It is built like any `Model`, by `load_model`.

    Attributes:
        predictor: Its `Predictor`.
        projection: Its `Projection`.
    """

    engine = "relative_risk"
    numbers_type = RelativeRiskNumbers

    def __init__(self, spec: Spec, numbers: RelativeRiskNumbers, options: Mapping[str, str]) -> None:
        super().__init__(spec, numbers, options)
        self._check_blocks()
        self.predictor = Predictor(spec, numbers, options)
        self.projection = Projection(numbers, self.predictor.variables)
        self._check_variables()
        for_rates = ("age", *self.projection.hazards.keys)
        read, needed = self.predictor.inputs_read(*for_rates), self.predictor.inputs_needed(*for_rates)
        self.spec, self.unread = without_unread(self.predictor.spec, read, needed)
        self.sample = ReferenceSample(numbers.reference, self.predictor) if numbers.reference else None
        if self.sample:
            hazards = self.projection.hazards
            self.projection.hazards = evolve(
                hazards, baseline_share=self.sample.baseline_share(hazards.incidence)
            )

    @property
    def kinds(self) -> tuple[Kind, ...]:
        """Net risk; and absolute risk too, if the spec has competing rates."""
        return ("absolute", "net") if self.numbers.competing else ("net",)

    def compute(self, data: Dataset, horizons: Sequence[Years], kind: Kind) -> Computed:
        """Project each person's relative risk to the horizons.

        Args:
            data: The inputs of the rows in scope.
            horizons: In years, each one number or one for each row.
            kind: One of `kinds`.

        Returns:
            The risks, with a reason where there is none.
        """
        notes, data = self.predictor.notes(data), self._at_entry(data)
        if self.projection.rule == "exact" or self.sample:
            return evolve(self._compute(data, horizons, kind), notes=notes)
        # With whole ages, most cohorts hold few covariate patterns.
        read = self.predictor.variables.roots(self._reads())
        rows, patterns = _covariate_patterns(data, read, horizons)
        computed = self._compute(data[rows], _taken(horizons, rows), kind)
        return Computed(
            computed.values[:, patterns], computed.reasons and computed.reasons[patterns], notes=notes
        )

    def explain(self, data: Dataset) -> Mapping[str, FloatArray]:
        """Break the log relative risk at entry into terms.

        Args:
            data: The inputs.

        Returns:
            Each term's contribution, and that of any `standardisation`.
        """
        data = self.predictor.variables.complete(self._at_entry(data))
        terms = self._terms(data)
        if self.sample and (rows := self._with_gaps(terms, data)).size:
            rest = np.zeros(len(data))
            rest[rows] = self.sample.matched(terms, rows) @ self.sample.nodes
            for name, values in terms.items():
                terms[name] = values = values.copy()
                values[rows] = np.nan_to_num(values[rows])
                rest[rows] -= values[rows]
            terms["unknown terms"] = rest
        if self.numbers.standardise in ("attributable", "reference"):
            terms[STANDARDISATION] = self.projection.log_baseline_share(data)
        return terms

    def _at_entry(self, data: Dataset) -> Dataset:
        inputs = {name: data.columns[name] for name in self.spec.inputs}
        return Dataset(len(data), inputs | {"age": self.projection.entry_ages(data)})

    def _terms(self, data: Dataset) -> dict[str, FloatArray]:
        terms = self.predictor.observed(data) if self.sample else self.predictor.contributions(data)
        if self.numbers.standardise == "population":
            terms[STANDARDISATION] = -self.predictor.log_population_mean(data)
        return terms

    def _compute(self, data: Dataset, horizons: Sequence[Years], kind: Kind) -> Computed:
        variables = self.predictor.variables
        data = variables.complete(data)
        terms = self._terms(data)
        at_entry, reasons = summed(terms, len(data))

        def updated(people: Dataset) -> FloatArray:
            return summed(self._terms(variables.complete(self._at_entry(people))), len(people))[0]

        computed = self.projection.risks(data, horizons, kind, at_entry, None if self.sample else updated)
        if self.sample and (rows := self._with_gaps(terms, data)).size:
            at_nodes = self._risks_at(self.sample.nodes, data[rows], _taken(horizons, rows), kind)
            weights = self.sample.matched(terms, rows)
            computed.values[:, rows] = np.einsum("hrn,rn->hr", at_nodes, weights)
            reasons.codes[rows] = -1
        return Computed(computed.values.clip(0, 1), reasons.otherwise(computed.reasons or reasons))

    def _with_gaps(self, terms: Mapping[str, FloatArray], data: Dataset) -> IntArray:
        """The rows that lack terms only because inputs are unknown."""
        gaps, faults = np.zeros((2, len(data)), dtype=bool)
        for name, term in self.predictor.terms.items():
            if (missing := np.isnan(terms[name])).any():
                inputs = self.predictor.variables.roots(term.reads)
                gaps |= missing
                faults |= missing & ~np.any([is_unknown(data.columns[each]) for each in inputs], axis=0)
        return np.flatnonzero(gaps & ~faults)

    def _risks_at(
        self, nodes: FloatArray, data: Dataset, horizons: Sequence[Years], kind: Kind
    ) -> FloatArray:
        """Risks by horizon, row and node: at each of these values of the linear predictor."""
        read = ("age", *self.projection.hazards.keys)
        people = Dataset(len(data), {name: data.columns[name] for name in read})
        rows, patterns = _covariate_patterns(data, read, horizons)
        copies = np.repeat(rows, len(nodes))
        computed = self.projection.risks(
            people[copies], _taken(horizons, copies), kind, np.tile(nodes, len(rows))
        )
        return computed.values.reshape(len(horizons), len(rows), len(nodes))[:, patterns]

    def _reads(self) -> set[str]:
        described = {name for block in self.predictor.blocks for name in (*block.given, *block.cells.columns)}
        return {"age", *self.predictor.reads, *self.projection.hazards.keys, *described}

    def _check_blocks(self) -> None:
        spec, numbers = self.spec, self.numbers
        if spec.kind not in self.kinds:
            message = (
                f"found {spec.kind}; this engine gives net risk, or absolute risk with `competing` rates"
            )
            raise spec.place.at("kind").error(message)
        if "age" not in spec.inputs or spec.inputs["age"].type not in ("number", "count"):
            raise spec.place.at("inputs").error("this engine needs the input `age`, in years; declare it")
        for name, block in (("attributable", numbers.attributable), ("reference", numbers.reference)):
            if (numbers.standardise == name) != (block is not None):
                raise numbers.place.at("standardise").error(
                    f"`standardise: {name}` and the block `{name}` go together; give both or neither"
                )
        if numbers.reference and numbers.population:
            raise numbers.place.at("population").error(
                "the reference sample stands for the population; keep one"
            )

    def _check_variables(self) -> None:
        numbers, predictor = self.numbers, self.predictor
        roots = predictor.variables.roots
        given = {name for block in predictor.blocks for name in block.given}
        keys = self.projection.hazards.keys
        if STANDARDISATION in predictor.terms:
            raise numbers.place.at("effects").error(f"the name {STANDARDISATION} is taken; rename this term")
        if "age" in roots(keys):
            raise numbers.place.error(
                "rates follow age by from_age and to_age, not by a variable made from age"
            )
        if "age" in roots(predictor.reads | given):
            if numbers.reference:
                raise numbers.place.at("effects").error("with a reference sample, no term may depend on age")
            if not numbers.update_at:
                raise numbers.place.error(
                    "the relative risk depends on age, so give `update_at`: never (keep the age at entry), "
                    "yearly (follow attained age), or the ages at which it switches"
                )
        if not numbers.reference:
            predictor.require_averages()
        elif twice := sorted(roots(keys) & roots(predictor.reads)):
            raise numbers.place.at("effects").error(
                f"{twice[0]} would count twice, in a term and in the rates; keep one"
            )
        if numbers.standardise == "population":
            described = {"age", *keys} | predictor.distributed
            if left := sorted(roots(predictor.reads, described) - described):
                raise numbers.place.at("population").error(
                    f"standardising needs the distribution of every risk factor; add {', '.join(left)}"
                )


def _covariate_patterns(
    data: Dataset, names: Iterable[str], horizons: Sequence[Years]
) -> tuple[IntArray, IntArray]:
    own = [years for years in horizons if isinstance(years, np.ndarray)]
    return distinct([*(data.columns[name] for name in names), *own], len(data))


def _taken(horizons: Sequence[Years], rows: IntArray) -> list[Years]:
    return [years[rows] if isinstance(years, np.ndarray) else years for years in horizons]
