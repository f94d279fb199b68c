from pathlib import Path

import pytest


@pytest.mark.parametrize("setting", ["population", "country=uk"])
def test_a_bad_setting_is_explained(cli, setting):
    Path("women.csv").write_text("age\n50\n")
    message = cli("predict", "gail", "women.csv", "--set", setting, exit_code=1 if "=" in setting else 2)
    assert "KEY=VALUE" in message or "no option 'country'" in message
