"""A block of effects as a paper tabulates them: an intercept, terms and a list of SNPs."""

from collections.abc import Iterator, Mapping, Sequence

from attrs import Factory, frozen

from riskbench.config.expression import Expression
from riskbench.config.printed import Estimate
from riskbench.engines.terms import Effect, Scale, Term
from riskbench.spec.schema import Sourced
from riskbench.spec.tables import SpecTable


@frozen(kw_only=True)
class Effects(Sourced):
    """One table of a paper."""

    scale: Scale
    """`ratio` for hazard ratios, odds ratios and relative risks; `log` for their natural logarithms."""
    intercept: Effect | None = None
    terms: Mapping[str, Term] = Factory(dict)
    snps: SpecTable | None = None
    """Columns `snp`, `frequency`, and the effect of one allele: in `effect`, or a column to a stratum."""

    def snp_names(self) -> list[str]:
        named = [name for name, term in self.terms.items() if term.frequency is not None and term.of is None]
        return [*named, *(self.snps.text("snp") if self.snps else ())]

    def every_term(self, strata: Sequence[str]) -> Iterator[tuple[str, Term]]:
        if self.intercept:
            yield "intercept", Term(of=Expression("1"), effect=self.intercept, place=self.intercept.place)
        yield from self.terms.items()
        if self.snps:
            yield from _snp_terms(self.snps, strata)


def _snp_terms(table: SpecTable, strata: Sequence[str]) -> Iterator[tuple[str, Term]]:
    frequencies = table.numbers("frequency")
    columns: dict[str | None, str] = {name: name for name in strata}
    if "effect" in table or not strata:
        columns = {None: "effect"}
    cells = {stratum: table.text(column) for stratum, column in columns.items()}
    for row, name in enumerate(table.text("snp")):
        place = table.place_of(row)
        try:
            estimates = {stratum: (Estimate.from_text(texts[row]),) for stratum, texts in cells.items()}
        except ValueError as error:
            raise place.error(str(error)) from None
        yield name, Term(effect=Effect(estimates, place), frequency=frequencies[row], place=place)
