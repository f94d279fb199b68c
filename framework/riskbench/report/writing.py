"""Writes a study's results to a folder."""

from pathlib import Path

from riskbench.files import write_files
from riskbench.spreadsheet import csv_text
from riskbench.study.results import Results


def write_report(results: Results, folder: str | Path) -> Path:
    """Write the results into a folder, and return the report's path."""
    folder = Path(folder)
    report = folder / "report.html"
    contents = {folder / "results.csv": csv_text(results.table), report: results.table.to_html(index=False)}
    write_files(contents, results.main.run.cohort.sources)
    return report
