"""Expressions in specs and studies: a small allow-listed part of Python's syntax, never executed."""

import ast
import re
import threading
import warnings
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any, Self

import numpy as np
from attrs import field, frozen

from riskbench.columns import Categories, Column, FloatArray
from riskbench.config import operations
from riskbench.config.printed import LARGEST, TRUTH
from riskbench.config.tree import Place
from riskbench.errors import choices

MAX_LENGTH = 2000
MAX_DEPTH = 100

# The filters belong to the process, so two threads must not swap them at once.
_WARNING_FILTERS = threading.Lock()
_QUOTED = re.compile(r"""("[^"]*"|'[^']*')|`([^`]+)`""")
_TYPOGRAPHY = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "≥": ">=", "≤": "<=", "²": "**2", "³": "**3", "\n": " ", "\xa0": " "}
)


@frozen
class Expression:
    """Arithmetic, comparisons and logic over columns, such as `40 <= age < 75`. It never runs as Python.

    True and false are 1 and 0, and a result that depends on an unknown value is unknown. A name with
    spaces goes in backticks. In an engine's `numbers_type`, a field of this type is read from its text.

    Attributes:
        text: The expression as written.
        place: Where it is written, for error messages.
        names: The columns that it reads.

    Raises:
        InputError: If the text is not a valid expression.
    """

    text: str
    place: Place = field(default=Place(), eq=False, repr=False)
    _tree: ast.expr = field(init=False, eq=False, repr=False)
    names: tuple[str, ...] = field(init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        try:
            tree, names = _checked(self.text)
        except ValueError as error:
            raise self.place.error(f"in {self.text[:80]!r}: {error}") from None
        object.__setattr__(self, "_tree", tree)
        object.__setattr__(self, "names", names)

    @classmethod
    def from_place(cls, place: Place) -> Self:
        """Read an expression from a YAML file.

        Args:
            place: Where its text stands.

        Returns:
            The expression.
        """
        return cls(str(place.node.value), place)

    @property
    def searched(self) -> set[str]:
        """The columns that it passes to `starts_with`, which must therefore be read as text."""
        found = set()
        for node in ast.walk(self._tree):
            match node:
                case ast.Call(func=ast.Name(id="starts_with"), args=[ast.Name(id=name), *_]):
                    found.add(name)
        return found

    def evaluate(self, columns: Mapping[str, Any], size: int, *, strict: bool = False) -> Column:
        """Compute the value on each row.

        Args:
            columns: By name, arrays of numbers or of datetime64, or `Categories`.
            size: The number of rows.
            strict: Whether it is an error to compare a category with a level that it does not have.

        Returns:
            Numbers, or `Categories` if the expression gives text.

        Raises:
            InputError: If a column is absent, or of the wrong type.
        """
        try:
            with np.errstate(all="ignore"):
                value = _Interpreter(columns, strict).value(self._tree)
            if isinstance(value, str | Categories):
                labels = operations.as_categories(value)
                return Categories(np.broadcast_to(labels.codes, size), labels.levels)
            return np.broadcast_to(operations.as_numbers(value), size)
        except ValueError as error:
            raise self.place.error(f"in {self.text[:80]!r}: {error}") from None

    def numbers(self, columns: Mapping[str, Any], size: int, *, strict: bool = False) -> FloatArray:
        """Compute the value on each row, which must be a number or a truth value.

        Args:
            columns: By name, arrays of numbers or of datetime64, or `Categories`.
            size: The number of rows.
            strict: Whether it is an error to compare a category with a level that it does not have.

        Returns:
            A read-only array, with NaN for unknown.

        Raises:
            InputError: As `evaluate` does, or if the expression gives text.
        """
        value = self.evaluate(columns, size, strict=strict)
        if isinstance(value, Categories):
            raise self.place.error(f'{self.text!r} gives a category; compare it, as in {self.text} == "a"')
        return value

    def live_names(self, blank: Mapping[str, Any], fixed: Collection[str]) -> set[str]:
        """Find the columns that can still change the value when others, such as options, are fixed.

        Args:
            blank: One row of every column, with the values of the fixed ones.
            fixed: The names of the fixed columns.

        Returns:
            The names of the other columns, without those in branches that are never taken.
        """
        with np.errstate(all="ignore"):
            return _live_names(self._tree, _Interpreter(blank, False), {*fixed, *TRUTH})


def _live_names(node: ast.expr, blank: "_Interpreter", fixed: Collection[str]) -> set[str]:
    if isinstance(node, ast.Name):
        return set() if node.id in fixed else {node.id}
    children = node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
    parts = [part for part in children if isinstance(part, ast.expr)]
    live = [_live_names(part, blank, fixed) for part in parts]

    def always(index: int, truth: bool) -> bool:
        return not live[index] and bool(np.all(operations.truth(blank.value(parts[index])) == truth))

    if isinstance(node, ast.IfExp) and (always(0, True) or always(0, False)):
        return live[1] if always(0, True) else live[2]
    if isinstance(node, ast.BoolOp):
        settling = isinstance(node.op, ast.Or)
        if any(always(index, settling) for index in range(len(parts))):
            return set()
    return set().union(*live)


@lru_cache(maxsize=4096)
def _checked(text: str) -> tuple[ast.expr, tuple[str, ...]]:
    tree = _parse(text)
    names: dict[str, None] = {}
    _check(tree, names, 0)
    return tree, tuple(names)


def _parse(text: str) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise ValueError(f"an expression may have at most {MAX_LENGTH} characters")
    quoted: dict[str, str] = {}

    def protect(match: re.Match[str]) -> str:
        key = f"quoted_{len(quoted)}_"
        quoted[key] = match[2] or match[1][1:-1]
        return f" {key} " if match[2] else f" '{key}' "

    source = _QUOTED.sub(protect, text).translate(_TYPOGRAPHY).strip()
    if "#" in source:
        raise ValueError("# is not allowed outside quotes")
    try:
        with _WARNING_FILTERS, warnings.catch_warnings(action="error"):
            tree = ast.parse(source, mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError("this cannot be read; write it like: age >= 50 and sex == 'female'") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = quoted.get(node.id, node.id)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = quoted.get(node.value, node.value)
    return tree


def _check(node: ast.expr, names: dict[str, None], depth: int) -> None:
    """Refuse whatever the interpreter does not know, and gather the names."""
    if depth > MAX_DEPTH:
        raise ValueError(f"operations may be nested at most {MAX_DEPTH} deep")
    parts: list[ast.expr] = []
    match node:
        case ast.Constant(value=str() | int() | float() as value):
            if not isinstance(value, str) and abs(value) > LARGEST:
                raise ValueError("a number is too large")
        case ast.Name(id=name):
            if name not in TRUTH:
                names[name] = None
        case ast.BinOp(op=op) if type(op) in operations.ARITHMETIC:
            parts = [node.left, node.right]
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() | ast.Not()):
            parts = [node.operand]
        case ast.BoolOp():
            parts = node.values
        case ast.IfExp():
            parts = [node.test, node.body, node.orelse]
        case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[ast.List(elts) | ast.Tuple(elts)]) if (
            elts
        ):
            parts = [node.left, *elts]
        case ast.Compare(ops=ops) if all(type(op) in operations.COMPARISONS for op in ops):
            parts = [node.left, *node.comparators]
        case ast.Call(func=ast.Name(id=name), keywords=[]):
            if name not in operations.FUNCTIONS:
                raise ValueError(f"there is no function {name}; {choices(name, operations.FUNCTIONS)}")
            least, most, _ = operations.FUNCTIONS[name]
            if not least <= len(node.args) <= most:
                raise ValueError(f"{name} takes {least}{' or more' if most > least else ''} argument(s)")
            parts = node.args
        case ast.BinOp(op=ast.BitXor()):
            raise ValueError("write a power with **, as in age ** 2")
        case _:
            raise ValueError(
                "only names, numbers, quoted text, + - * / // % **, comparisons, in [...], and, or, not, "
                "x if condition else y, and the listed functions are allowed"
            )
    for part in parts:
        _check(part, names, depth + 1)


@frozen
class _Interpreter:
    columns: Mapping[str, Any]
    strict: bool

    def value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=str(text)):
                return text
            case ast.Constant(value=int(number) | float(number)):
                return np.float64(number)
            case ast.Name(id=name):
                return self.named(name)
            case ast.BinOp():
                return operations.arithmetic(type(node.op), self.value(node.left), self.value(node.right))
            case ast.UnaryOp(op=ast.Not()):
                return 1 - operations.truth(self.value(node.operand))
            case ast.UnaryOp(op=op):
                return operations.as_numbers(self.value(node.operand)) * (
                    -1 if isinstance(op, ast.USub) else 1
                )
            case ast.BoolOp(op=op):
                combine = operations.all_of if isinstance(op, ast.And) else operations.any_of
                return combine([self.value(part) for part in node.values])
            case ast.IfExp():
                return operations.choose(*map(self.value, (node.test, node.body, node.orelse)))
            case ast.Compare():
                return self.comparison(node)
            case ast.Call(func=ast.Name(id=name)):
                return operations.FUNCTIONS[name][2](*map(self.value, node.args))
        raise AssertionError(node)

    def named(self, name: str) -> Any:
        if name in TRUTH:
            return np.float64(TRUTH[name])
        if name not in self.columns:
            raise ValueError(
                f"{name} is not known here (a level needs quotes); {choices(name, self.columns)}"
            )
        return self.columns[name]

    def comparison(self, node: ast.Compare) -> Any:
        left = self.value(node.left)
        if isinstance(listed := node.comparators[0], ast.List | ast.Tuple):
            found = operations.any_of(
                [operations.compare(ast.Eq, left, self.value(item), self.strict) for item in listed.elts]
            )
            return found if isinstance(node.ops[0], ast.In) else 1 - found
        sides = [left, *map(self.value, node.comparators)]
        return operations.all_of(
            [
                operations.compare(type(op), first, second, self.strict)
                for op, first, second in zip(node.ops, sides, sides[1:], strict=False)
            ]
        )
