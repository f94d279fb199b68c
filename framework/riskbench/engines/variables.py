"""The names that a spec's numbers may read: its inputs, its options, and variables derived from them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from attrs import Factory, frozen

from riskbench.columns import Categories, Column, FloatArray
from riskbench.config.expression import Expression
from riskbench.config.printed import parse_number
from riskbench.config.tree import MOST_PROBLEMS, Place
from riskbench.dataset import Dataset
from riskbench.errors import Problems, choices
from riskbench.spec.schema import MAX_LEVELS, Input

YES_NO = ("no", "yes")
_BAND = re.compile(r"(under|up to|from|over) +(\S+)")


def as_levels(column: Column) -> Categories:
    """A category as it is, and a yes or no as a category."""
    if isinstance(column, Categories):
        return column
    return Categories(np.select([column == 0, column == 1], [0, 1], -1), YES_NO)


def band_starts(labels: Sequence[str], place: Place) -> FloatArray:
    """The least value in each band, from labels such as `under 12`, `from 12`, `over 14`."""
    place.at_most(MAX_LEVELS, len(labels), "bands")
    matches = [match for label in labels if (match := _BAND.fullmatch(label))]
    try:
        edges = np.array([parse_number(match[2]) for match in matches])
    except ValueError as error:
        raise place.error(str(error)) from None
    words = [match[1] for match in matches]
    if len(words) == len(labels) > 1 and set(words[1:]) <= {"from", "over"}:
        starts = np.where(np.isin(words, ["over", "up to"]), np.nextafter(edges, np.inf), edges)
        if words[0] in ("under", "up to") and starts[0] == starts[1]:
            starts[0] = -np.inf
        if (starts[0] == -np.inf or words[0] in ("from", "over")) and np.all(np.diff(starts) > 0):
            return starts
    raise place.error(
        f"found the bands {', '.join(labels)}; write them rising and without a gap, "
        "as in: under 12, from 12, from 14; or: up to 25, over 25, over 30"
    )


def banded(values: FloatArray, labels: Sequence[str], place: Place) -> Categories:
    codes = np.searchsorted(band_starts(labels, place), values, side="right") - 1
    return Categories(np.where(np.isnan(values), -1, codes), tuple(labels))


def require_every_level(listed: Iterable[str], levels: Sequence[str], place: Place) -> None:
    problems, counts = Problems(MOST_PROBLEMS), Counter(list(listed))
    for level, count in counts.items():
        if level not in levels:
            problems.add(place, f"there is no level {level!r}; {choices(level, levels)}")
        elif count > 1:
            problems.add(place, f"the level {level!r} is listed twice; keep one")
    if missing := [level for level in levels if level not in counts]:
        problems.add(place, f"every level must be covered; add {', '.join(missing)}")
    problems.raise_any()


@frozen(kw_only=True)
class Grouping:
    """A category made by merging levels or by cutting a number, or one that is never observed."""

    of: Expression | None = None
    groups: Mapping[str, tuple[str, ...]] = Factory(dict)
    bands: tuple[str, ...] = ()
    unknown: str | None = None
    """The level of someone whose value is unknown."""
    unobserved: tuple[str, ...] = ()
    """The levels of a variable that only the population's distribution supplies."""
    place: Place = Place()

    def __attrs_post_init__(self) -> None:
        forms = [form for form in (self.groups, self.bands, self.unobserved) if form]
        if len(forms) != 1 or (self.of is None) != bool(self.unobserved):
            raise ValueError("give `of` with either `groups` or `bands`; or `unobserved` alone")
        self.place.at_most(MAX_LEVELS, len(forms[0]), "levels")
        if self.unknown is not None and self.unknown not in forms[0]:
            raise self.place.at("unknown").error(choices(self.unknown, forms[0]))

    @property
    def names(self) -> tuple[str, ...]:
        return self.of.names if self.of else ()

    def evaluate(self, columns: Mapping[str, Column], size: int, *, strict: bool = False) -> Categories:
        if self.of is None:
            return Categories(np.full(size, -1), self.unobserved)
        if self.bands:
            fine = banded(self.of.numbers(columns, size, strict=strict), self.bands, self.place.at("bands"))
        else:
            fine = as_levels(self.of.evaluate(columns, size, strict=strict))
        groups = self.groups or {band: (band,) for band in self.bands}
        members = [(level, code) for code, group in enumerate(groups.values()) for level in group]
        require_every_level((level for level, _ in members), fine.levels, self.place.at("groups"))
        fallback = -1 if self.unknown is None else list(groups).index(self.unknown)
        return Categories(
            np.array([*map(dict(members).get, fine.levels), fallback])[fine.codes], tuple(groups)
        )


Derived: TypeAlias = Expression | Grouping


class Variables:
    """The variables that formulas and terms may read: inputs, options, and those derived from them.

    The arguments become attributes of the same names.

    Args:
        inputs: The spec's inputs.
        derived: Each derived variable's definition. It may read those before it.
        options: Each option as a category of one row, whose value holds for everyone.

    Attributes:
        blank: A `Dataset` of one person of whom nothing is known, which shows each variable's type and
            levels.
    """

    def __init__(
        self,
        inputs: Mapping[str, Input],
        derived: Mapping[str, Derived] | None = None,
        options: Mapping[str, Categories] | None = None,
    ) -> None:
        self.inputs, self.derived, self.options = inputs, derived or {}, options or {}
        columns = {name: declared.unknown_column(1) for name, declared in inputs.items()} | {**self.options}
        for name, definition in self.derived.items():
            if name in columns:
                raise definition.place.error(f"{name} is already an input or an option; choose another name")
            columns[name] = definition.evaluate(columns, 1, strict=True)
        self.blank = Dataset(1, columns)
        """One person of whom nothing is known: enough to try names and levels."""
        self._fixed, self._live = set(self.options), dict[str, set[str]]()
        for name, definition in self.derived.items():
            formula = definition.of if isinstance(definition, Grouping) else definition
            self._live[name] = self.live_names(formula) if formula else set()
            if formula and not self._live[name]:
                self._fixed.add(name)

    def live_names(self, formula: Expression) -> set[str]:
        """Find what a formula still depends on, now that the options are chosen.

        Args:
            formula: The formula.

        Returns:
            The variables in it that can change its value.
        """
        return formula.live_names(self.blank.columns, self._fixed) if self._fixed else set(formula.names)

    def never(self, condition: Expression) -> bool:
        """Test a condition against the chosen options.

        Args:
            condition: The condition.

        Returns:
            Whether they make it false for everyone.
        """
        return not self.live_names(condition) and condition.numbers(self.blank.columns, 1)[0] == 0

    def live_roots(self, names: Iterable[str]) -> set[str]:
        """Trace variables back, now that the options are chosen.

        Args:
            names: The variables.

        Returns:
            Those variables, and all that can change them.
        """
        found = set(names)
        for name in reversed(list(self.derived)):
            if name in found:
                found |= self._live[name]
        return found

    def complete(self, data: Dataset, wanted: Iterable[str] | None = None) -> Dataset:
        """Compute the options and derived variables that a dataset lacks.

        Args:
            data: The inputs.
            wanted: The variables that are needed. Default: all.

        Returns:
            The dataset with those columns added.
        """
        columns = dict(data.columns)
        needed = self._behind(self.blank.columns if wanted is None else wanted, columns) - columns.keys()
        for name in needed & self.options.keys():
            chosen = self.options[name]
            columns[name] = Categories(np.broadcast_to(chosen.codes, len(data)), chosen.levels)
        for name, definition in self.derived.items():
            if name in needed:
                columns[name] = definition.evaluate(columns, len(data))
        return data.with_columns(columns)

    def roots(self, names: Iterable[str], given: Collection[str] = ()) -> set[str]:
        """Trace variables back to the inputs.

        Args:
            names: The variables.
            given: Variables at which to stop, as if they were inputs.

        Returns:
            The inputs and given variables on which they depend.
        """
        return {name for name in self._behind(names, given) if name in given or name in self.inputs}

    def levels(self, of: Expression) -> tuple[str, ...]:
        """Find the levels of a category.

        Args:
            of: A variable or a formula.

        Returns:
            Its levels, which are `no` and `yes` for a condition.

        Raises:
            InputError: If it is a numeric input.
        """
        declared = self.inputs.get(name := of.text.strip("` "))
        if declared and declared.type in ("number", "count"):
            raise of.place.error(f"{name} is a number and has no levels; cut it into `bands`")
        return as_levels(of.evaluate(self.blank.columns, 1, strict=True)).levels

    def _behind(self, names: Iterable[str], given: Collection[str]) -> set[str]:
        found = set(names)
        for name in reversed(list(self.derived)):
            if name in found and name not in given:
                found.update(self.derived[name].names)
        return found
