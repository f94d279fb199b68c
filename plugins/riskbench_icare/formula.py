"""Parses the part of Patsy's formula language that iCARE models use. Nothing is evaluated."""

import re
from typing import TypeAlias

from attrs import frozen

MAX_LENGTH = 100_000
MAX_DEPTH = 20
MAX_TERMS = 2_000

_NAME = r"[^\W\d]\w*"
_LEVEL = r"""'[^'\\\n]*'|"[^"\\\n]*"|-?\d+(?:\.\d+)?"""
_LEVELS = rf"\[\s*((?:{_LEVEL})(?:\s*,\s*(?:{_LEVEL}))*)\s*(?:,\s*)?\]"
_FACTOR = re.compile(rf"C\s*\(\s*({_NAME})\s*(?:,\s*levels\s*=\s*{_LEVELS}\s*)?\)|({_NAME})")
_PICK = re.compile(r"\[(T\.)?(.*?)\](?=:|$)")
_SPACE = re.compile(r"\s*")


@frozen
class Factor:
    name: str
    levels: tuple[str, ...] = ()
    """As the formula lists them, the reference first."""


@frozen
class Part:
    """One factor of a design column, with the level that it picks from a category."""

    factor: Factor
    level: str | None = None
    against_reference: bool = False


Terms: TypeAlias = set[frozenset[Factor]]


def parse_formula(text: str) -> Terms:
    """The formula's terms, each as the factors that it multiplies. Anything else raises `ValueError`."""
    reader = _Reader(text)
    terms = reader.sum(0)
    reader.end()
    return terms


def parse_column(text: str) -> tuple[Part, ...]:
    """The name of a design column, such as `C(parity, levels=[0, 1])[T.1]:height`."""
    reader = _Reader(text)
    parts = [reader.part()]
    while reader.take(":"):
        parts.append(reader.part())
    reader.end()
    return tuple(parts)


class _Reader:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise ValueError(f"a formula may have at most {MAX_LENGTH:,} characters")
        self.text, self.at = text.strip(), 0

    def sum(self, depth: int) -> Terms:
        terms = self.crossing(depth)
        while self.take("+"):
            terms |= self.crossing(depth)
        return terms

    def crossing(self, depth: int) -> Terms:
        terms = self.product(depth)
        while self.take("*"):
            others = self.product(depth)
            terms |= others | _multiplied(terms, others)
        return terms

    def product(self, depth: int) -> Terms:
        terms = self.operand(depth)
        while self.take(":"):
            terms = _multiplied(terms, self.operand(depth))
        return terms

    def operand(self, depth: int) -> Terms:
        if not self.take("("):
            return {frozenset([self.factor()])}
        if depth == MAX_DEPTH:
            raise ValueError(f"parentheses may be nested at most {MAX_DEPTH} deep")
        terms = self.sum(depth + 1)
        if not self.take(")"):
            raise self.unexpected()
        return terms

    def factor(self) -> Factor:
        if not (found := self.match(_FACTOR)):
            raise self.unexpected()
        levels = re.findall(_LEVEL, found[2] or "")
        return Factor(
            found[1] or found[3], tuple(each[1:-1] if each[0] in "'\"" else each for each in levels)
        )

    def part(self) -> Part:
        factor, pick = self.factor(), self.match(_PICK)
        return Part(factor, pick[2], bool(pick[1])) if pick else Part(factor)

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.skip_to(found.end())
        return found

    def take(self, symbol: str) -> bool:
        if found := self.text.startswith(symbol, self.at):
            self.skip_to(self.at + 1)
        return found

    def skip_to(self, position: int) -> None:
        space = _SPACE.match(self.text, position)
        self.at = space.end() if space else position

    def end(self) -> None:
        if self.at < len(self.text):
            raise self.unexpected()

    def unexpected(self) -> ValueError:
        rest, line = self.text[self.at : self.at + 30], self.text.count("\n", 0, self.at) + 1
        return ValueError(
            f"found {repr(rest) if rest else 'the end'} on line {line}; only column names, "
            "C(name, levels=[...]), +, *, : and parentheses can be imported"
        )


def _multiplied(left: Terms, right: Terms) -> Terms:
    if len(left) * len(right) > MAX_TERMS:
        raise ValueError(f"a product may expand to at most {MAX_TERMS:,} terms")
    return {first | second for first in left for second in right}
