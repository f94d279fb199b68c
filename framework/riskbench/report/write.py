"""Writes a study's results to a folder: the report, results.csv, and each table and figure."""

from pathlib import Path

from riskbench.output.spreadsheet import csv_text
from riskbench.output.writing import write_files
from riskbench.report.html import render
from riskbench.study.results import Results


def write_report(results: Results, folder: str | Path, *, force: bool = False) -> Path:
    """Write the HTML report, results.csv, and every table and figure into a folder.

    Tables and figures of an earlier run that this one lacks are removed, unless they have been edited.

    Args:
        results: From `evaluate`.
        folder: It is made if it does not exist.
        force: Whether to replace a file that riskbench did not write, or that has been edited since.

    Returns:
        The path of report.html.

    Raises:
        InputError: If a file would be replaced that may not be.
    """
    folder = Path(folder)
    inputs = [path for each in results.analyses for path in each.input_files]
    write_files(report_files(results, folder), inputs, force=force, report=folder)
    return folder / "report.html"


def report_files(results: Results, folder: Path) -> dict[Path, bytes]:
    page = render(results)
    texts = {"report.html": page.html, "results.csv": csv_text(results.table)}
    tables = {name: table for name, table in results.tables.items() if name != "results" and len(table)}
    texts |= {f"tables/{name}.csv": csv_text(table) for name, table in tables.items()}
    texts |= {f"figures/{name}.svg": svg for name, svg in page.figures.items()}
    return {folder / name: text.encode(errors="replace") for name, text in texts.items()}
