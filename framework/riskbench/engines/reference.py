"""A reference sample, used as iCARE uses it: to find the baseline hazard, and to impute unknown terms."""

from collections.abc import Mapping

import numpy as np
from attrs import frozen
from numpy.polynomial.chebyshev import chebpts1, chebvander

from riskbench.columns import BoolArray, FloatArray, IntArray
from riskbench.dataset import Dataset
from riskbench.engines.predictor import Predictor, summed
from riskbench.engines.schedule import table_column
from riskbench.spec.schema import Sourced
from riskbench.spec.tables import SpecTable
from riskbench.stats.distinct import distinct

MAX_PEOPLE = 500_000
MAX_SPREAD = 40
MAX_TERM_VALUES = 40_000_000
_PATTERNS_AT_ONCE = 32
_DECIMALS = 12  # so that equal sums are equal, in whatever order their terms were added


@frozen(kw_only=True)
class Reference(Sourced):
    table: SpecTable
    """One row to a person, and one column to each input that the terms read."""
    weight: str | None = None
    """The column of sampling weights."""
    copies: int = 5
    """Where the table lacks SNPs, how many times each row is given simulated genotypes."""
    seed: int = 0
    family_history: str | None = None
    """A yes or no input. Simulated genotypes lean towards risk alleles where it holds."""

    def __attrs_post_init__(self) -> None:
        if self.copies < 1 or self.seed < 0:
            raise ValueError("expected 1 or more copies, and a seed of 0 or more")


class ReferenceSample:
    """Every mean over the sample is a weighted sum over a few `nodes` of the linear predictor.

    Risk is a smooth function of the linear predictor, so its Chebyshev interpolant is exact to rounding.
    A mean over thousands of people then costs a few dozen projections.
    """

    def __init__(self, written: Reference, predictor: Predictor) -> None:
        table = written.table
        people, self.weights = _people(written, predictor)
        terms = predictor.observed(predictor.variables.complete(people, predictor.reads))
        total, reasons = summed(terms, len(people))
        if (failed := np.flatnonzero(reasons.codes >= 0)).size:
            raise table.row_error(failed[0] % len(table), reasons.labels()[failed[0]])
        if (spread := np.ptp(total)) > MAX_SPREAD:
            raise table.place.error(
                f"relative risks differ by a factor of e^{spread:.0f}; check units and `scale`"
            )
        middle, half = total.min() + spread / 2, max(spread / 2, 0.01)
        points = chebpts1(12 + int(6 * spread))
        written.place.at_most(MAX_TERM_VALUES // len(points), len(people), "people with risks so far apart")
        self.terms = np.array(list(terms.values())).reshape(len(terms), len(people))
        self.nodes = middle + half * points
        polynomials = chebvander((total - middle) / half, len(points) - 1)
        self._moments = np.ascontiguousarray(polynomials * self.weights[:, None])
        self._to_nodes = np.linalg.inv(chebvander(points, len(points) - 1))
        self.everyone = self._node_weights(self._moments.sum(axis=0))

    def baseline_share(self, incidence: FloatArray) -> FloatArray:
        """One over the mean relative risk of those still free of the disease, by group and year of age."""
        ratios = np.exp(self.nodes)
        share, cumulative = np.full(incidence.shape, np.nan), np.zeros(len(incidence))
        for year in np.flatnonzero(~np.isnan(incidence).all(axis=0)):
            free = self.everyone * np.exp(-np.outer(cumulative, ratios))
            share[:, year] = free.sum(axis=1) / (free @ ratios)
            cumulative += np.nan_to_num(incidence[:, year]) * share[:, year]
        return share

    def matched(self, terms: Mapping[str, FloatArray], rows: IntArray) -> FloatArray:
        """For each row, node weights of the sample's people in the same percentile of its known terms."""
        values = np.array([column[rows] for column in terms.values()])
        known = ~np.isnan(values)
        own = np.nansum(values, axis=0).round(_DECIMALS)
        moments = np.empty((len(rows), len(self.nodes)))
        firsts, patterns = distinct(known.astype(np.float64), len(rows))
        members = np.split(np.argsort(patterns, kind="stable"), np.cumsum(np.bincount(patterns))[:-1])
        for at in range(0, len(firsts), _PATTERNS_AT_ONCE):
            batch = slice(at, at + _PATTERNS_AT_ONCE)
            for sampled, alike in zip(known.T[firsts[batch]] @ self.terms, members[batch], strict=True):
                moments[alike] = self._moments_near(own[alike], sampled.round(_DECIMALS))
        return self._node_weights(moments)

    def _moments_near(self, own: FloatArray, sampled: FloatArray) -> FloatArray:
        """Sums over the people in each one's percentile. An empty one takes in its neighbours."""
        edges = np.append(_percentile_cuts(sampled), np.inf)
        bins, patterns = np.unique(
            np.maximum(np.searchsorted(edges, own, "right") - 1, 0), return_inverse=True
        )
        sums = np.zeros((len(bins), len(self.nodes)))
        for total, at in zip(sums, bins, strict=True):
            for width in range(len(edges)):
                low, high = edges[max(at - width, 0)], edges[min(at + width + 1, len(edges) - 1)]
                total[:] = self._moments[np.flatnonzero((sampled >= low) & (sampled < high))].sum(axis=0)
                if total[0] > 0:
                    break
        return sums[patterns]

    def _node_weights(self, moments: FloatArray) -> FloatArray:
        return (moments / moments[..., :1]) @ self._to_nodes


def _percentile_cuts(values: FloatArray) -> FloatArray:
    """The percentiles, rounded down as iCARE rounds them: to about a thousandth of their spread."""
    cuts = np.interp(np.linspace(0, len(values) - 1, 101), np.arange(float(len(values))), np.sort(values))
    digits = np.sum(1000 / max(cuts.std(), 1e-12) >= 10.0 ** np.arange(1, 17))
    return np.unique(np.minimum(np.floor(cuts * 10.0**digits) / 10.0**digits, cuts))


def _people(written: Reference, predictor: Predictor) -> tuple[Dataset, FloatArray]:
    table, variables = written.table, predictor.variables
    snps = [
        term
        for term in predictor.terms.values()
        if term.shape.term.frequency is not None and term.shape.of.names[0] not in table
    ]
    names = [term.shape.of.names[0] for term in snps]
    size = len(table)
    weights = table.numbers(written.weight) if written.weight else np.ones(size)
    if weights.min() < 0 or weights.max() == 0:
        raise table.row_error(int(weights.argmin()), "expected weights of 0 or more, and not all 0")
    needed = sorted(variables.roots(predictor.reads) - set(names))
    people = Dataset(size, {n: table_column(table, n, variables, gaps=True) for n in needed})
    most = min(MAX_PEOPLE, MAX_TERM_VALUES // (len(predictor.terms) + len(variables.derived) + 1))
    written.place.at_most(most, size * (written.copies if snps else 1), "people, with their `copies`")
    if not snps:
        return people, weights
    rows = np.tile(np.arange(size), written.copies)
    history = np.zeros(size, dtype=bool)
    if name := written.family_history:
        if name not in variables.inputs or variables.inputs[name].type == "category":
            raise written.place.at("family_history").error(f"found {name!r}, expected a yes or no input")
        history = np.asarray(table_column(table, name, variables)) > 0
    genotypes = _genotypes(
        np.array([term.shape.term.frequency for term in snps]),
        np.array([term.coefficients.flat[0] for term in snps]),
        history[rows],
        written.seed,
    )
    return people[rows].with_columns(dict(zip(names, genotypes, strict=True))), weights[rows]


def _genotypes(frequencies: FloatArray, logs: FloatArray, history: BoolArray, seed: int) -> FloatArray:
    """Hardy-Weinberg draws. An affected relative multiplies an allele's odds by the root of its ratio."""
    generator = np.random.default_rng(seed)
    genotypes = np.empty((len(logs), len(history)))
    for rows, tilt in ((~history, 1.0), (history, np.exp(logs.clip(-MAX_SPREAD, MAX_SPREAD) / 2))):
        allele = frequencies * tilt / (1 - frequencies + frequencies * tilt)
        draws = generator.random((np.count_nonzero(rows), len(logs)))
        genotypes[:, rows] = np.add(draws > (1 - allele) ** 2, draws > 1 - allele**2, dtype=np.int8).T
    return genotypes
