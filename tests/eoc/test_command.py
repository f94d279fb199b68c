import pandas as pd

import riskbench


def test_the_command_starts_from_the_studys_auc(cli):
    cli("simulate", "ovarian", "--size", 1200, "--out", ".")
    table = riskbench.evaluate("study.yaml").table.query("metric == 'auc' and model == 'eoc'")
    said = cli("more-snps", "study.yaml", "--repeats", 2, "--log-odds-ratio", 0.4, "--out", "roc")
    assert f"From an AUC of {table['estimate'].iloc[0]:.3f}, eoc needs" in said
    assert "simulated" in said
    assert pd.read_csv("roc/target_roc.csv")["curve"].nunique() == 2
    assert "no model 'gail'" in cli("more-snps", "study.yaml", "--model", "gail", exit_code=1)
