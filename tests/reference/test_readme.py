import re
from pathlib import Path

import pandas as pd

from tests.reference.folder import REFERENCE, needs_reference


@needs_reference
def test_the_readmes_study_runs_on_the_real_mammograms(cli):
    readme = (Path(__file__).parents[2] / "README.md").read_text("utf-8")
    Path("study.yaml").write_text(re.search(r"```yaml\n(.*?)```", readme, re.DOTALL)[1])
    data = REFERENCE / "models/data/bcsc_digital_mammography_40000.csv"
    cli("evaluate", "study.yaml", "--out", "results", "--data", data)
    observed = pd.read_csv("results/results.csv").query("metric == 'observed'")
    assert observed[["n", "events"]].to_numpy().tolist() == [[29_593, 139]]
