import errno
import hashlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from riskbench import InputError
from riskbench.output.writing import write_files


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
    with pytest.raises(InputError, match="is an input"):
        write_files({tmp_path / "data.csv": "new"}, inputs=[tmp_path / "link.csv"], force=True)


def test_its_own_files_are_replaced_even_after_others_were_written_or_the_folder_moved(tmp_path):
    write_files({tmp_path / "first/a": "one"})
    write_files({tmp_path / "first/b": "one"})
    folder = (tmp_path / "first").rename(tmp_path / "second")
    write_files({folder / "a": "two", folder / "b": "two"})
    write_files({tmp_path / "fresh/b": "two", tmp_path / "fresh/a": "two"})
    assert sorted(files_in(folder).values()) == sorted(files_in(tmp_path / "fresh").values())


@pytest.mark.parametrize(("name", "message"), [("a", "has been edited"), ("b", "no record of writing it")])
def test_the_users_file_stops_every_write_unless_forced(tmp_path, name, message):
    write_files({tmp_path / "a": "one"})
    (tmp_path / name).write_text("mine")
    before, contents = files_in(tmp_path), {tmp_path / each: "two" for each in "cab"}
    with pytest.raises(InputError, match=f"{message}.*--force"):
        write_files(contents)
    assert files_in(tmp_path) == before
    write_files(contents, force=True)
    assert (tmp_path / name).read_text() == "two"


@pytest.mark.parametrize("old", ["", "the same"])
def test_a_file_with_nothing_to_lose_is_replaced(tmp_path, old):
    (tmp_path / "a").write_text(old)
    write_files({tmp_path / "a": "the same"})
    write_files({tmp_path / "a": "new"})
    assert (tmp_path / "a").read_text() == "new"


def test_the_hidden_list_holds_no_name_and_forgets_a_deleted_file(tmp_path):
    write_files({tmp_path / "jane-doe.txt": "0.31"})
    assert b"jane" not in (tmp_path / ".riskbench-checksums").read_bytes()
    (tmp_path / "jane-doe.txt").unlink()
    write_files({tmp_path / "other.txt": "0.2"})
    assert len((tmp_path / ".riskbench-checksums").read_text().splitlines()) == 1


def test_runs_side_by_side_keep_each_others_files_and_checksums(tmp_path):
    paths = [tmp_path / f"{number}.csv" for number in range(24)]
    with ThreadPoolExecutor(6) as threads:
        for text in ("one", "two"):
            list(threads.map(write_files, [{path: text} for path in paths]))
    assert {path.read_text() for path in paths} == {"two"}


def report(folder, text, *tables):
    names = ["report.html", "results.csv", *(f"tables/{name}.csv" for name in tables)]
    write_files({folder / name: text for name in names}, report=folder)


def test_a_users_own_checksums_are_neither_believed_nor_replaced(tmp_path):
    (tmp_path / "results.csv").write_text("mine")
    (tmp_path / "checksums.txt").write_text(f"{hashlib.sha256(b'mine').hexdigest()}  results.csv\n")
    with pytest.raises(InputError, match=r"results\.csv exists.*checksums\.txt exists"):
        report(tmp_path, "new")


@pytest.mark.parametrize("locked", ["results.csv", "tables/old.csv", "checksums.txt"])
def test_a_file_that_excel_opens_during_the_run_leaves_the_old_outputs_whole(tmp_path, monkeypatch, locked):
    report(tmp_path, "old", "old")
    before = files_in(tmp_path)

    def as_on_windows(act):
        def refusing(*paths):
            if tmp_path / locked in map(Path, paths):
                raise PermissionError(errno.EACCES, "Access is denied")
            return act(*paths)

        return refusing

    monkeypatch.setattr(os, "replace", as_on_windows(os.replace))
    monkeypatch.setattr(os, "unlink", as_on_windows(os.unlink))
    with pytest.raises(InputError, match=f"{Path(locked).name}: Access is denied.*Excel"):
        report(tmp_path, "new", "new")
    assert files_in(tmp_path) == before


KILLED = """
import os, sys
from pathlib import Path
from riskbench.toolkit import write_files
replace = os.replace
os.replace = lambda draft, path: os._exit(9) if Path(path).name == "b" else replace(draft, path)
write_files({Path(sys.argv[1], name): "the risks" for name in "ab"})
"""


@pytest.mark.parametrize("names", ["ab", pytest.param("c", marks=pytest.mark.skipif("os.name == 'nt'"))])
def test_the_next_run_clears_away_what_a_killed_one_left(tmp_path, names):
    write_files({tmp_path / name: "old" for name in "ab"})
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path]).returncode == 9
    assert "the risks" in [path.read_text() for path in tmp_path.glob(".*")]
    write_files({tmp_path / name: "new" for name in names})
    assert [path.name for path in tmp_path.glob(".*")] == [".riskbench-checksums"]
    write_files({tmp_path / "a": "newer"})
