from rich.cells import cell_len

import riskbench
from riskbench.report.terminal import print_summary
from tests.report.cohorts import AWKWARD, cohort, study


def test_the_summary_fits_80_columns_and_text_stays_text(capsys):
    results = riskbench.evaluate(
        study(AWKWARD, metrics=["eo_ratio", "auc", "brier"], simulated=True), cohort()
    )
    print_summary(results)
    printed = capsys.readouterr().out
    assert max(map(cell_len, printed.splitlines())) <= 80
    assert "\x1b" not in printed
    auc = results.table.query("metric == 'auc'")["estimate"].iloc[0]
    for words in ("[bold]", "simulated", "E/O", "Brier score", "Against", f"{auc:.2f}"):
        assert words in printed
