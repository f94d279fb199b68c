import pytest


@pytest.fixture
def saved(tmp_path):
    def save(contents, name="cohort.csv"):
        (tmp_path / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return tmp_path / name

    return save
