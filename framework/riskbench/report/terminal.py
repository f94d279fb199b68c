"""A study's main results on the terminal."""

from riskbench.report.console import print_table
from riskbench.study.results import Results


def print_summary(results: Results) -> None:
    table = results.table
    rows = table[(table["subgroup"] == "") & (table["reference"] == "")]
    cells = [(str(row.metric), str(row.model), f"{row.estimate:.4g}") for row in rows.itertuples()]
    print_table("Results", ("metric", "model", "estimate"), cells)
