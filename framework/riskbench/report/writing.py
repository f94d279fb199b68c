"""Writes a study's results to a folder: the report, results.csv, and each table and figure."""

import hashlib
import re
from pathlib import Path

from riskbench.files import write_files
from riskbench.report.page import render
from riskbench.spreadsheet import csv_text
from riskbench.study.provenance import spec_files, study_files
from riskbench.study.results import Results

CHECKSUMS = "checksums.txt"

_LISTED = re.compile(rb"^([0-9a-f]{64})  (tables/[a-z_]+\.csv|figures/[a-z0-9-]+\.svg)$", re.MULTILINE)


def write_report(results: Results, folder: str | Path) -> Path:
    """Write every output into a folder, and return the report's path.

    Tables and figures of an earlier run that this one lacks are removed, unless they have been edited.
    """
    folder, page = Path(folder), render(results)
    texts = {"report.html": page.html, "results.csv": csv_text(results.table)}
    tables = {name: table for name, table in results.tables.items() if name != "results" and len(table)}
    texts |= {f"tables/{name}.csv": csv_text(table) for name, table in tables.items()}
    texts |= {f"figures/{name}.svg": svg for name, svg in page.figures.items()}
    contents = {name: text.encode(errors="replace") for name, text in texts.items()}
    contents[CHECKSUMS] = "".join(
        f"{_sha256(content)}  {name}\n" for name, content in contents.items()
    ).encode()

    inputs = [path for run in results.runs for path in run.cohort.sources]
    inputs += [*study_files(results.main.run), *spec_files(results.runs)]
    stale = [folder / name for name in _written_before(folder) if name not in contents]
    write_files({folder / name: content for name, content in contents.items()}, inputs)
    for path in stale:
        if not any(path.samefile(source) for source in inputs if source.exists()):
            path.unlink()
    return folder / "report.html"


def _written_before(folder: Path) -> set[str]:
    """The tables and figures that are still as an earlier run left them."""
    listing = folder / CHECKSUMS
    listed = _LISTED.findall(listing.read_bytes()) if listing.is_file() else []
    files = {name.decode(): digest.decode() for digest, name in listed}
    return {
        name
        for name, digest in files.items()
        if (path := folder / name).is_file() and _sha256(path.read_bytes()) == digest
    }


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
