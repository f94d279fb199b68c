"""Writes a plain `relative_risk` spec, and its tables, from the files of a py-icare model."""

import csv
import io
from collections.abc import Mapping, Sequence
from itertools import compress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import yaml
from attrs import astuple, frozen

from riskbench import InputError, load_model
from riskbench.toolkit import Node, Place, TableFile, write_files
from riskbench_icare.covariates import UNKNOWN, Covariates

GENOTYPES_WITHOUT_COVARIATES = 50_000  # as many as iCARE simulates


@frozen(kw_only=True)
class Sources:
    incidence: Path
    outcome: str
    citation: str = "Not given"
    formula: Path | None = None
    log_odds_ratios: Path | None = None
    reference: Path | None = None
    competing: Path | None = None
    snps: Path | None = None
    weight: str | None = None
    family_history: str | None = None
    seed: int = 0


def import_model(sources: Sources, out: Path, *, force: bool = False) -> list[str]:
    """Write the spec, having checked that it loads, and return what the user should be told."""
    covariate_files = (sources.formula, sources.log_odds_ratios, sources.reference)
    if any(covariate_files) != all(covariate_files) or not (sources.formula or sources.snps):
        raise InputError("give --formula, --log-odds-ratios and --reference together, or --snps, or all four")
    if sources.family_history and not (sources.snps and sources.formula):
        raise InputError("--family-history needs both a covariate model and --snps")
    if sources.weight and not sources.reference:
        raise InputError("--weight needs --reference")
    if out.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"{out}: the name of a spec ends in .yaml")
    draft = _Draft(sources, out.stem)
    files = {out.name: draft.text(), **draft.tables}
    with TemporaryDirectory() as scratch:
        write_files({Path(scratch, name): text for name, text in files.items()})
        try:
            load_model(Path(scratch, out.name))
        except InputError as error:
            problems = list(error.args)
            for name, origin in {out.name: out, **draft.origins}.items():
                problems = [problem.replace(str(Path(scratch, name)), str(origin)) for problem in problems]
            raise InputError(*problems) from None
    inputs = [value for value in astuple(sources) if isinstance(value, Path)]
    write_files({out.with_name(name): text for name, text in files.items()}, inputs, force=force)
    return [*draft.warnings, f"Wrote {out}, and beside it {', '.join(draft.tables)}."]


class _Draft:
    def __init__(self, sources: Sources, name: str) -> None:
        self.sources, self.name = sources, name
        self.tables: dict[str, str] = {}
        self.origins: dict[str, Path] = {}
        self.warnings: list[str] = []
        self.inputs: dict[str, Any] = {"age": {"unknown": "refuse"}}
        self.effects: list[dict[str, Any]] = []
        self.reference: dict[str, Any] = {
            "source": "Simulated genotypes",
            "status": "derived",
            "table": [["weight"], [1]],
            "copies": GENOTYPES_WITHOUT_COVARIATES,
        }
        if sources.formula and sources.log_odds_ratios and sources.reference:
            self._add_covariates(sources.formula, sources.log_odds_ratios, sources.reference)
        if sources.snps:
            self._add_snps(sources.snps)

    def text(self) -> str:
        sources = self.sources
        numbers = {
            "effects": self.effects,
            "integration": "icare",
            "standardise": "reference",
            "reference": self.reference,
            "incidence": self._rates("incidence", sources.incidence),
        }
        if sources.competing:
            numbers["competing"] = {"death": self._rates("competing", sources.competing)}
        spec = {
            "name": self.name,
            "title": f"{self.name}, imported from py-icare",
            "engine": "relative_risk",
            "citation": sources.citation,
            "outcome": sources.outcome,
            "kind": "absolute" if sources.competing else "net",
            "notes": [
                "iCARE's files do not say for whom a model is meant; add that under `scope`.",
                *self.warnings,
            ],
            "inputs": self.inputs,
            "numbers": numbers,
        }
        return yaml.safe_dump(spec, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110)

    def _add_covariates(self, formula: Path, log_odds_ratios: Path, reference: Path) -> None:
        table = _read(reference)
        covariates = Covariates.read(formula, log_odds_ratios, table)
        self.inputs |= covariates.inputs
        self.effects.append(_sourced(log_odds_ratios) | {"scale": "log", "terms": covariates.terms})
        columns: dict[str, Sequence[str]] = dict(covariates.columns)
        self.reference = _sourced(reference)
        if weight := self.sources.weight:
            columns[weight] = table.text(weight)
            self.reference["weight"] = weight
        if history := self.sources.family_history:
            if history not in covariates.columns or not set(table.numbers(history).tolist()) <= {0, 1}:
                raise InputError(
                    f"--family-history: {history} is not a covariate of the formula coded 0 or 1"
                )
            self.reference["family_history"] = history
        self.reference["table"] = self._table("reference", reference, columns)

    def _add_snps(self, path: Path) -> None:
        table = _read(path)
        names, ratios, frequencies = (
            table.text("snp_name"),
            table.numbers("snp_odds_ratio"),
            table.numbers("snp_freq"),
        )
        for line, name, ratio, frequency in zip(table.lines, names, ratios, frequencies, strict=True):
            if name in self.inputs or not name:
                raise InputError(
                    f"{path}, line {line}: found {name!r}, expected a name that no other input has"
                )
            if ratio <= 0 or not 0 <= frequency <= 1:
                raise InputError(
                    f"{path}, line {line}: expected an odds ratio above 0, and a frequency from 0 to 1"
                )
            self.inputs[name] = {"type": "count", "range": [0, 2]} | UNKNOWN
        columns = {"snp": names, "effect": table.text("snp_odds_ratio"), "frequency": table.text("snp_freq")}
        self.effects.append(_sourced(path) | {"scale": "ratio", "snps": self._table("snps", path, columns)})
        self.reference["seed"] = self.sources.seed
        if history := self.sources.family_history:
            explained = float(np.sum(np.log(ratios) ** 2 * frequencies * (1 - frequencies)))
            self.effects.append(
                {
                    "source": "iCARE's adjustment: minus half the variance of the SNP score",
                    "status": "derived",
                    "scale": "log",
                    "terms": {
                        f"{history} explained by SNPs": {"of": f"{history} == 1", "effect": -explained}
                    },
                }
            )

    def _rates(self, role: str, path: Path) -> dict[str, Any]:
        table, block = _read(path), _sourced(path) | {"per": 1}
        names = {"age": "age", "rate": "rate"}
        if "start_age" in table.names:
            names = {"from_age": "start_age", "to_age": "end_age", "rate": "rate"}
            block["rate"] = "rate / (to_age - from_age)"
            self.warnings.append(
                f"As in py-icare, each rate in {path.name} is divided by the width of its band. "
                f"If they are yearly rates already, delete the key `rate` from the {role} block."
            )
        given = [bool(cell) for cell in table.text("rate")]
        if not all(given):
            self.warnings.append(
                f"{path.name} has no rate on {given.count(False)} row(s); no projection enters those ages."
            )
        columns = {ours: list(compress(table.text(theirs), given)) for ours, theirs in names.items()}
        return block | {"table": self._table(role, path, columns)}

    def _table(self, role: str, origin: Path, columns: Mapping[str, Sequence[str]]) -> str:
        name, text = f"{self.name}-{role}.csv", io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([list(columns), *zip(*columns.values(), strict=True)])
        self.tables[name], self.origins[name] = text.getvalue(), origin
        return name


def _read(path: Path) -> TableFile:
    return TableFile(path, Place(Node(None, path)))


def _sourced(path: Path) -> dict[str, Any]:
    return {"source": f"Imported from {path.name}", "status": "published"}
