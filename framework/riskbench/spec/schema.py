"""What every spec declares, whatever its engine."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from attrs import Factory, asdict, evolve, frozen

from riskbench.columns import Categories, Column
from riskbench.config.expression import Expression
from riskbench.config.printed import Printed
from riskbench.config.tree import MOST_PROBLEMS, Node, Place
from riskbench.errors import Problems, choices
from riskbench.spec.tables import TableFile, tables_under
from riskbench.spec.vocabulary import vocabulary_files

Kind: TypeAlias = Literal["absolute", "net", "probability", "score"]
TIMED: tuple[Kind, ...] = ("absolute", "net")

MAX_INPUTS = 5_000
MAX_LEVELS = 500
MAX_ENTRIES = 1_000

HANDLING = {
    "average": "population average used",
    "rule": "the model's own rule applied",
    "refuse": "no prediction",
    "in_scope": "scope not checked",
}


@frozen(kw_only=True)
class Sourced:
    """A block of numbers, with where they come from.

    Subclass it, as a keyword-only attrs class, for each block of an engine's `numbers_type`.

    Attributes:
        source: The paper and the table or page, or how the numbers were obtained.
        status: Whether they are published, derived from published figures, or assumed.
        place: Where the block is written, for error messages.
    """

    source: str
    status: Literal["published", "derived", "assumed"]
    place: Place = Place()


@frozen(kw_only=True)
class Input:
    """What a model declares about one of its inputs.

    Attributes:
        type: The kind of value. Counts and yes or no (1 or 0) are held as numbers.
        unknown: What an empty cell leads to: the population `average`, the model's own `rule`, or no
            prediction (`refuse`). `in_scope` is for an input that only scope rules read.
        rule: With `unknown: rule`, that rule in a few words.
        optional: Whether the whole column may be absent.
        applies: A condition. Where it is false, an empty cell is not counted as unknown.
        unit: The unit of a number.
        levels: The levels of a category.
        range: The lowest and highest possible values. Anything else is an error in the data, whereas a
            spec's `scope` says who may be scored.
        monotone: The direction in which risk must move as the input rises, which `check` tests.
        description: Its meaning, for the model's card.
    """

    type: Literal["number", "count", "yes_no", "category"]
    unknown: Literal["average", "rule", "refuse", "in_scope"]
    rule: str = ""
    optional: bool = False
    applies: Expression | None = None
    unit: str = ""
    levels: tuple[str, ...] = ()
    range: tuple[float, float] | None = None
    monotone: Literal["increasing", "decreasing"] | None = None
    description: str = ""

    def __attrs_post_init__(self) -> None:
        if (self.type == "category") != bool(self.levels):
            raise ValueError("a category needs `levels`, and no other type has them")
        if len(self.levels) > MAX_LEVELS:
            raise ValueError(f"a category may have at most {MAX_LEVELS} levels")
        if len({level.casefold() for level in self.levels}) < len(self.levels):
            raise ValueError("a level is listed twice")
        if self.range and self.range[0] > self.range[1]:
            raise ValueError(f"the range {list(self.range)} runs backwards; write [lowest, highest]")

    @property
    def may_be_absent(self) -> bool:
        """Whether data may lack the whole column."""
        return self.optional or self.unknown == "in_scope"

    @property
    def handling(self) -> str:
        """What is done about an unknown value, in words."""
        return self.rule or HANDLING[self.unknown]

    def unknown_column(self, size: int) -> Column:
        """Make a column of this input that is unknown for everyone.

        Args:
            size: The number of rows.

        Returns:
            `Categories` for a category, or else an array of NaN.
        """
        if self.type == "category":
            return Categories(np.full(size, -1, dtype=np.int8), self.levels)
        return np.full(size, np.nan)


@frozen(kw_only=True)
class UnreadInput(Input):
    """An input that a model does not read under its options, and so does not ask for."""

    declared: Input

    @classmethod
    def of(cls, declared: Input) -> Self:
        changes = {"optional": True, "applies": Expression("no"), "rule": "not used", "declared": declared}
        fields: dict[str, Any] = asdict(declared, recurse=False) | changes
        return cls(**fields)


@frozen(kw_only=True)
class Option:
    default: str
    choices: tuple[str, ...] = ()
    """Empty where the engine reads the value itself."""
    description: str = ""

    def __attrs_post_init__(self) -> None:
        if len(self.choices) > MAX_LEVELS:
            raise ValueError(f"an option may have at most {MAX_LEVELS} choices")
        if self.choices and self.default not in self.choices:
            raise ValueError(f"found the default {self.default!r}; {choices(self.default, self.choices)}")


@frozen(kw_only=True)
class Example:
    """A known answer. Inputs that are left out are unknown."""

    source: str
    origin: Literal["outside", "snapshot"]
    """`outside` is a paper's or another program's figure; `snapshot` is this model's own earlier output."""
    inputs: Mapping[str, str] = Factory(dict)
    versus: Mapping[str, str] | None = None
    """Inputs to change. `expect` is then the ratio of relative risks, or of odds, to that person."""
    horizon: float | None = None
    kind: Kind | None = None
    options: Mapping[str, str] = Factory(dict)
    output: str | None = None
    """One of the model's further outputs, to test in place of the prediction."""
    expect: Printed | None = None
    table: TableFile | None = None
    """Many examples: columns `expect`, `horizon`, inputs, and `versus.INPUT`, which add to the keys above."""
    unit: Literal["plain", "percent", "log"] = "plain"
    tolerance: float = 0.0
    """A relative error to allow beyond the rounding of the printed digits."""
    place: Place = Place()

    def __attrs_post_init__(self) -> None:
        if (self.expect is None) == (self.table is None):
            raise ValueError("give either `expect` or `table`")


@frozen(kw_only=True)
class Development:
    """The cohort in which the model was built, for the report to set beside the user's."""

    source: str
    size: int
    events: int | None = None
    characteristics: Mapping[str, Mapping[str, str]] = Factory(dict)
    """By input, then by level or statistic, as printed."""


@frozen(kw_only=True)
class Fitted:
    """How `riskbench fit` made this spec."""

    method: str
    data_sha256: str
    parent: str | None = None
    details: Mapping[str, str] = Factory(dict)


@frozen(kw_only=True)
class Spec:
    """A model as its YAML file declares it, with what it inherits already merged in.

    Attributes:
        format: The version of the file format.
        name: The name by which commands and studies find the model.
        title: Its name in words.
        extends: The name or file of the spec that it changes.
        engine: The name of the engine that computes it.
        citation: The publication that it comes from.
        outcome: The disease or event, such as `stroke`. Only models that name the same one are compared.
        kind: The kind of prediction, as published.
        horizons: The years for which it was published. Default: any that its numbers allow.
        caveat: A sentence or two that every report prints beside its results.
        notes: Paragraphs for its card: the choices made, and how far it is verified.
        scope: The rules that a person must meet to be scored, under their meaning in words.
        inputs: Its inputs, by name.
        options: By name, each option's `default`, `choices` and `description`.
        numbers: The engine's block as written. A model receives it as the engine's `numbers_type`.
        examples: The known answers that `check` tests.
        development: The cohort in which it was developed.
        fitted: How `riskbench fit` made it, if it did.
        place: Where the spec is written, for error messages.
    """

    format: Literal[1] = 1
    name: str
    title: str
    extends: str | None = None
    engine: str
    citation: str
    outcome: str
    kind: Kind
    horizons: tuple[float, ...] | None = None
    caveat: str = ""
    notes: tuple[str, ...] = ()
    scope: Mapping[str, Expression] = Factory(dict)
    inputs: Mapping[str, Input] = Factory(dict)
    options: Mapping[str, Option] = Factory(dict)
    numbers: Node
    examples: tuple[Example, ...] = ()
    development: Development | None = None
    fitted: Fitted | None = None
    place: Place = Place()

    def __attrs_post_init__(self) -> None:
        self.place.at("inputs").at_most(MAX_INPUTS, len(self.inputs), "inputs")
        for key in ("scope", "options", "examples"):
            self.place.at(key).at_most(MAX_ENTRIES, len(getattr(self, key)), "entries")
        if any(years <= 0 for years in self.horizons or ()):
            raise self.place.at("horizons").error("expected years above 0, such as [5, 10]")
        problems, blank = Problems(MOST_PROBLEMS), self.unknown_columns(1)
        for rule in self.scope.values():
            if not rule.names:
                problems.add(rule.place, f"{rule.text!r} reads no input; write a rule such as 40 <= age < 75")
        conditions = [declared.applies for declared in self.inputs.values() if declared.applies]
        for rule in [*self.scope.values(), *conditions]:
            with problems.gathering():
                rule.numbers(blank, 1, strict=True)
        problems.raise_any()

    def files(self) -> list[Path]:
        """List the files that the spec is made of.

        Returns:
            Its own file, those of the specs that it extends, and its tables.
        """
        tables = [table.path for table in tables_under(self.place)]
        written = [place.node.file for place, _ in self.place.leaves() if place.node.file]
        shared = vocabulary_files()
        return [path for path in dict.fromkeys([*written, *tables]) if path.is_file() and path not in shared]

    def reading_only(self, read: Collection[str]) -> Self:
        """Stop asking for the inputs that a model does not read under its options.

        Args:
            read: The inputs that it reads. One that an earlier call set aside is restored.

        Returns:
            A copy in which every other input is optional, and never counted as unknown.
        """
        declared = {
            name: each.declared if isinstance(each, UnreadInput) else each
            for name, each in self.inputs.items()
        }
        inputs = {name: each if name in read else UnreadInput.of(each) for name, each in declared.items()}
        return evolve(self, inputs=inputs)

    def example_counts(self) -> dict[str, int]:
        """Count the known answers.

        Returns:
            Their number under each origin, `outside` and `snapshot`.
        """
        counts = {"outside": 0, "snapshot": 0}
        for example in self.examples:
            counts[example.origin] += len(example.table) if example.table else 1
        return counts

    def unknown_columns(self, size: int) -> dict[str, Column]:
        """Make every input unknown for everyone, as for checking an expression's names and levels.

        Args:
            size: The number of rows.

        Returns:
            A column for each input, by name.
        """
        return {name: declared.unknown_column(size) for name, declared in self.inputs.items()}
