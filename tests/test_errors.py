from pathlib import Path

import pytest

from riskbench import Study
from riskbench.config.structure import keys_of
from riskbench.errors import choices


def test_a_wrong_key_is_answered_with_every_key(cli):
    Path("study.yaml").write_text("zzz: 1")
    listed = cli("evaluate", "study.yaml", "--out", "out", exit_code=1).split("use one of: ")[1]
    assert listed.splitlines()[0].split(", ") == list(keys_of(Study))


@pytest.mark.parametrize("found", ["age_at_entyr", "AGE"])
def test_among_thousands_of_columns_the_likely_ones_come_before_the_cut(found):
    listed = choices(found, [*(f"rs{number}" for number in range(3000)), "age_at_entry"]).split("one of: ")[1]
    assert listed.startswith("age_at_entry, rs0")
    assert listed.endswith("and 2,801 more")
