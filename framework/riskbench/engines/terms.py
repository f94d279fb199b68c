"""The terms of a linear predictor: how a spec or a fit file writes one, and its design columns."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, Self, TypeAlias

import numpy as np
from attrs import evolve, frozen

from riskbench.columns import FloatArray, IntArray
from riskbench.config.expression import Expression
from riskbench.config.printed import Estimate
from riskbench.config.structure import structure
from riskbench.config.tree import Place
from riskbench.dataset import Dataset
from riskbench.engines.variables import Variables, as_levels, banded, require_every_level
from riskbench.errors import choices
from riskbench.stats.splines import spline_basis

Scale: TypeAlias = Literal["ratio", "log"]

MAX_KNOTS = 20
_REFERENCE = re.compile(r"(?:([01])(?:[.·]0*)? *[(\[])?(?:ref|reference|referent)\.?[)\]]?", re.IGNORECASE)


@frozen
class Effect:
    """One cell of a paper's table: an estimate, a list of them, either by stratum, or `reference`."""

    shapes: ClassVar[tuple[type, ...]] = (str, list, dict)

    by_stratum: Mapping[str | None, tuple[Estimate, ...]]
    """Under None, what holds in every stratum. Empty for a reference level."""
    place: Place = Place()

    @classmethod
    def from_place(cls, place: Place) -> Self:
        value = place.node.value
        if isinstance(value, str) and _REFERENCE.fullmatch(value):
            return cls({}, place)
        places: dict[str | None, Place] = (
            {name: place.at(name) for name in value} if isinstance(value, dict) and value else {None: place}
        )
        return cls({name: structure(at, tuple[Estimate, ...]) for name, at in places.items()}, place)

    @property
    def stratified(self) -> bool:
        return any(name is not None for name in self.by_stratum)

    def logs(self, scale: Scale, strata: Sequence[str], width: int = 1) -> FloatArray:
        """The coefficients, with a row for each stratum, or one row if there are no strata."""
        if self.stratified:
            if not strata:
                raise self.place.error("found values by stratum, but the numbers declare no `strata`")
            require_every_level(map(str, self.by_stratum), strata, self.place)
        if not self.by_stratum:
            self._require_reference_on(scale)
        logs = np.zeros((len(strata) or 1, width))
        for name, estimates in self.by_stratum.items():
            values = [estimate.value for estimate in estimates]
            if len(values) != width:
                raise self.place.error(f"found {len(values)} coefficient(s), expected {width}")
            if scale == "ratio" and min(values) <= 0:
                raise self.place.error(f"found the ratio {min(values):g}; for logarithms, write `scale: log`")
            rows = slice(None) if name is None else strata.index(name)
            logs[rows] = [math.log(value) for value in values] if scale == "ratio" else values
        return logs

    def _require_reference_on(self, scale: Scale) -> None:
        """A reference printed as 1.00 shows that the table holds ratios; printed as 0, logarithms."""
        text = self.place.node.value
        match = _REFERENCE.fullmatch(text) if isinstance(text, str) else None
        if match and match[1] and (shown := "ratio" if match[1] == "1" else "log") != scale:
            raise self.place.error(f"found {text!r} under `scale: {scale}`; should that be `scale: {shown}`?")


@frozen(kw_only=True)
class WithAge:
    """Each effect is a polynomial in age minus `centre`, its coefficients listed from the constant up."""

    centre: float
    degree: Literal[1, 2, 3]


@frozen(kw_only=True)
class Term:
    """A term of a linear predictor, as a spec or a fit file writes it.

    The fields are its keys. A fit file omits the effects, and may just list levels or bands.
    """

    of: Expression | None = None
    """The variable or formula. Default: the variable that the term is named after."""
    effect: Effect | None = None
    """The effect of one unit of a number."""
    levels: Mapping[str, Effect] | tuple[str, ...] = ()
    """For a category: each level's effect."""
    bands: Mapping[str, Effect] | tuple[str, ...] = ()
    """For a number that is cut into bands such as `under 12` and `from 12`: each band's effect."""
    reference: str | None = None
    """In a fit file, the reference level. Default: the first."""
    knots: tuple[float, ...] = ()
    """The knots of a restricted cubic spline, in Harrell's basis."""
    times: Expression | None = None
    """What to multiply by, for an interaction."""
    with_age: WithAge | None = None
    """Makes each effect a polynomial in age, with a `centre` and a `degree`."""
    when: Expression | None = None
    """Where this is false the term is zero, even if its variable is unknown."""
    frequency: float | None = None
    """For a SNP: the frequency of the counted allele."""
    place: Place = Place()
    """Where the term stands in its file, for messages."""

    def __attrs_post_init__(self) -> None:
        if sum(map(bool, (self.levels, self.bands, self.knots or self.effect))) > 1:
            raise ValueError("give one of `levels`, `bands` and `effect`; `knots` go with `effect`")
        self.place.at_most(MAX_KNOTS, len(self.knots), "knots")
        if self.knots and (len(self.knots) < 3 or np.any(np.diff(self.knots) <= 0)):
            raise self.place.at("knots").error("expected three or more knots, rising")
        if self.frequency is not None and not 0 <= self.frequency <= 1:
            raise self.place.at("frequency").error(
                f"found {self.frequency:g}, expected a fraction from 0 to 1"
            )

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Read a term that is written as a bare estimate.

        Args:
            text: The effect of one unit of the variable, perhaps with its confidence interval.

        Returns:
            The term.
        """
        return cls(effect=Effect({None: (Estimate.from_text(text),)}))


class Shape:
    """A term without its coefficients. Its methods take data that `Variables.complete` has filled in."""

    def __init__(self, name: str, term: Term, variables: Variables) -> None:
        self.name, self.term = name, term
        self.of = term.of or Expression(f"`{name}`", term.place)
        modifiers = [part for part in (term.times, term.when) if part]
        self.reads = {name for part in (self.of, *modifiers) for name in part.names}
        """The variables that it needs."""
        blank = variables.blank.columns
        for part in modifiers:
            part.numbers(blank, 1, strict=True)
        if term.with_age:
            if "age" not in blank:
                raise term.place.at("with_age").error("this needs the input `age`; declare it")
            self.reads.add("age")

        if term.of is None and name not in blank:
            raise term.place.error(
                f"{name} is not under `inputs` or `derived`, and the term has no `of`; {choices(name, blank)}"
            )
        value = self.of.evaluate(blank, 1, strict=True)
        self.levels = tuple(term.bands)
        """Empty for a term in a number."""
        if not term.bands and (term.levels or not isinstance(value, np.ndarray)):
            self.levels = variables.levels(self.of)
            if term.effect or term.knots:
                raise term.place.error(f"this is a category; give `levels`: {', '.join(self.levels)}")
            require_every_level(term.levels or self.levels, self.levels, term.place.at("levels"))
        listed = term.levels or term.bands or self.levels
        marked = [level for level in listed if isinstance(listed, Mapping) and not listed[level].by_stratum]
        named = [level for level in self.levels if level.casefold() == (term.reference or "").casefold()]
        self.reference = next(iter([*named, *marked, *listed]), None)
        if term.reference and not named:
            raise term.place.at("reference").error(choices(term.reference, self.levels))

        bases = ["'" * order for order in range(max(len(term.knots) - 1, 1))]
        powers = ["", ":age", ":age^2", ":age^3"][: 1 + (term.with_age.degree if term.with_age else 0)]
        self._suffixes = [basis + power for basis in bases for power in powers]
        self._parts(variables.blank)

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the design columns, such as `bmi`, `bmi'` (a spline's) and `density[c]:age`."""
        return tuple(name for level in self._free_levels() for name in self._columns_at(level))

    def design(self, data: Dataset) -> FloatArray:
        """One row to a person and one column to a name in `columns`; NaN where the term is unknown."""
        codes, bases = self._parts(data)
        places = [self.levels.index(level) if self.levels else 0 for level in self._free_levels()]
        indicators = [np.where(codes < 0, np.nan, codes == place) for place in places]
        columns = [self._applied(indicator * basis, data) for indicator in indicators for basis in bases]
        return np.stack([np.broadcast_to(column, len(data)) for column in columns]).T

    def written(self, estimates: Mapping[str, Any]) -> dict[str, Any]:
        """The term for a spec, as plain YAML values. Each column's estimate is text, or text by stratum."""

        def cell(level: str) -> Any:
            cells = [estimates[name] for name in self._columns_at(level)]
            if len(cells) > 1 and isinstance(cells[0], Mapping):
                return {stratum: [each[stratum] for each in cells] for stratum in cells[0]}
            return cells if len(cells) > 1 else cells[0]

        term = self.term
        shape = {
            "of": term.of and term.of.text,
            "knots": list(term.knots),
            "times": term.times and term.times.text,
            "with_age": term.with_age and {"centre": term.with_age.centre, "degree": term.with_age.degree},
            "when": term.when and term.when.text,
            "frequency": term.frequency,
        }
        cells = {level: "reference" if level == self.reference else cell(level) for level in self.levels}
        effects = {"bands" if term.bands else "levels": cells} if cells else {"effect": cell("")}
        return {key: value for key, value in shape.items() if value not in (None, [])} | effects

    def effects(self) -> list[Effect]:
        """What the spec gives for each level, or for the number."""
        term = self.term
        if term.reference:
            raise term.place.at("reference").error(
                "this is used only in a fit file; write `LEVEL: reference`"
            )
        if isinstance(listed := term.levels or term.bands, Mapping):
            return [listed[level] for level in self.levels]
        if self.levels or term.effect is None:
            raise term.place.error("the effects are missing; give `effect`, or one for each level or band")
        return [evolve(term.effect, place=term.effect.place if term.effect.place.keys else term.place)]

    def coefficients(self, scale: Scale, strata: Sequence[str]) -> FloatArray:
        """By basis function, stratum and level."""
        logs = [effect.logs(scale, strata, len(self._suffixes)) for effect in self.effects()]
        return np.array(logs).transpose(2, 1, 0)

    def value(self, data: Dataset, coefficients: FloatArray, strata: IntArray | int = 0) -> FloatArray:
        """The design times the coefficients, without building the design."""
        codes, bases = self._parts(data)
        # The extra stratum and level are where a code of -1 lands.
        tables = np.full(np.add(coefficients.shape, (0, 1, 1)), np.nan)
        tables[:, :-1, :-1] = coefficients
        cells = strata * (max(len(self.levels), 1) + 1) + codes
        total = sum(table.take(cells) * basis for table, basis in zip(tables, bases, strict=True))
        return np.broadcast_to(self._applied(total, data), len(data))

    def _free_levels(self) -> list[str]:
        return [level for level in self.levels or [""] if level != self.reference]

    def _columns_at(self, level: str) -> list[str]:
        return [self.name + (f"[{level}]" if level else "") + suffix for suffix in self._suffixes]

    def _parts(self, data: Dataset) -> tuple[Any, list[Any]]:
        """Each person's level, and the functions that its coefficients multiply."""
        term, columns, size = self.term, data.columns, len(data)
        codes: Any = 0
        bases: list[Any] = [1.0]
        if term.bands:
            codes = banded(self.of.numbers(columns, size), self.levels, term.place.at("bands")).codes
        elif self.levels:
            codes = as_levels(self.of.evaluate(columns, size)).codes
        else:
            bases = spline_basis(self.of.numbers(columns, size), term.knots)
        if term.times:
            multiplier = term.times.numbers(columns, size)
            bases = [basis * multiplier for basis in bases]
        if term.with_age:
            years = data.numbers("age") - term.with_age.centre
            powers = [1.0, *(years**power for power in range(1, term.with_age.degree + 1))]
            bases = [basis * power for basis in bases for power in powers]
        return codes, bases

    def _applied(self, values: Any, data: Dataset) -> Any:
        if self.term.when is None:
            return values
        holds = self.term.when.numbers(data.columns, len(data))
        return np.where(holds == 0, 0.0, np.where(np.isnan(holds), np.nan, values))
