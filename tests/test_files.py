import errno
from pathlib import Path

import pytest

from riskbench import InputError, write_files


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_full_disk_or_ctrl_c_leaves_earlier_results_whole(tmp_path, monkeypatch, failure):
    write_files({tmp_path / "a": "old", tmp_path / "b": "old"})
    before = files_in(tmp_path)
    write_bytes = Path.write_bytes

    def fail_on_b(path, content):
        write_bytes(path, content[:1])
        if path.name.startswith(".b"):
            raise failure

    monkeypatch.setattr(Path, "write_bytes", fail_on_b)
    with pytest.raises(type(failure)):
        write_files({tmp_path / "a": "new", tmp_path / "b": "new"})
    assert files_in(tmp_path) == before


def test_an_input_is_never_overwritten_under_another_name(tmp_path):
    (tmp_path / "data.csv").write_text("mine")
    (tmp_path / "link.csv").symlink_to(tmp_path / "data.csv")
    with pytest.raises(InputError, match="is an input"):
        write_files({tmp_path / "data.csv": "new"}, inputs=[tmp_path / "link.csv"])
    assert (tmp_path / "data.csv").read_text() == "mine"
