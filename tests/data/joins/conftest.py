import pytest


@pytest.fixture
def other(tmp_path):
    def write(text):
        (tmp_path / "risks.csv").write_text(text)
        return str(tmp_path / "risks.csv")

    return write
