"""Which of a spec's figures its examples reach: those in which a slip makes an example fail."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import cycle, groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, TypeAlias

import numpy as np

from riskbench.errors import InputError
from riskbench.progress import tracked
from riskbench.spec.schema import Spec
from riskbench.verify.examples import Cases, variants
from riskbench.verify.mutation import Address, Copier, Figure, figures

Reach: TypeAlias = Literal["outside", "snapshot", "nothing"]

# Each is tried if the loader refuses those before it, as it does a survival of 0.99 that is a tenth off.
SLIPS = (0.1, -0.1, -0.001, 0.001)
# Slips that cancel in one pattern, as equal slips in shares do, will not in the other too.
_PATTERNS = ([0.1], [0.1, -0.1, 0.2, -0.2, -0.15])
_FEWEST_TOGETHER = 5


def reach_of(spec: Spec, cases: Sequence[Cases]) -> dict[Address, Reach]:
    """What notices a slip in each figure. One that cannot slip, such as a whole age, is left out."""
    every = figures(spec)
    with TemporaryDirectory() as scratch, np.errstate(all="ignore"):
        findings = _search(Copier(spec, Path(scratch)), every, list(cases), depth=0)
        shown = tracked(findings, len(every), f"Changing each number of {spec.name}")
        return {figure.address: by for figure, by in shown if by}


def _search(
    copier: Copier, block: Sequence[Figure], cases: list[Cases], depth: int
) -> Iterator[tuple[Figure, Reach | None]]:
    """Each part of a block is first slipped whole, and its figures then face only the cases that noticed."""
    for _, members in groupby(block, lambda figure: figure.address[: depth + 1]):
        part = list(members)
        if len(part) < _FEWEST_TOGETHER or len(part[0].address) <= depth or not cases:
            yield from ((figure, _reach(copier, figure, cases)) for figure in part)
        else:
            live = _noticing(copier, part, cases) if depth == 0 or len(part) < len(block) else cases
            yield from _search(copier, part, live, depth + 1)


def _noticing(copier: Copier, part: Sequence[Figure], cases: list[Cases]) -> list[Cases]:
    blind = cases
    try:
        for shares in _PATTERNS:
            variant = variants(copier.slipped(dict(zip(part, cycle(shares)))))
            blind = [case for case in blind if not case.misses(variant(case.example.options))]
    except InputError:
        return cases
    return [case for case in cases if case not in blind]


def _reach(copier: Copier, figure: Figure, cases: list[Cases]) -> Reach | None:
    """The case that notices moves to the front, as the likeliest to notice the next figure too."""
    for share in SLIPS if cases else ():
        variant = variants(copier.slipped({figure: share}))
        with suppress(InputError):
            for case in sorted(cases, key=lambda case: case.example.origin != "outside"):
                if case.misses(variant(case.example.options)):
                    cases.insert(0, cases.pop(cases.index(case)))
                    return case.example.origin
            return "nothing"
    return None if cases else "nothing"


def unreached(reach: Mapping[Address, Reach], path: Address = ()) -> Iterator[str]:
    """Lines that list what nothing reaches, in which a part that is wholly unreached is named once."""
    parts: dict[str | int, dict[Address, Reach]] = defaultdict(dict)
    for address, by in reach.items():
        if address:
            parts[address[0]][address[1:]] = by
    whole = {key: len(part) for key, part in parts.items() if set(part.values()) == {"nothing"}}
    if whole:
        yield " > ".join(map(str, path)) + ": " * bool(path) + ", ".join(_listed(whole))
    for key, part in parts.items():
        if key not in whole:
            yield from unreached(part, (*path, key))


def _listed(sizes: Mapping[str | int, int]) -> Iterator[str]:
    """Names with their counts, and whole numbers in runs such as 3-7."""
    for _, group in groupby(enumerate(sizes), lambda at: at[1] - at[0] if isinstance(at[1], int) else at[1]):
        keys = [key for _, key in group]
        if len(keys) > 1:
            yield f"{keys[0]}-{keys[-1]}"
        else:
            yield f"{keys[0]}" + (f" (all {sizes[keys[0]]})" if sizes[keys[0]] > 1 else "")
