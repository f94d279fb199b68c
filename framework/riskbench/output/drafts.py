"""Files are written under a hidden name and then moved in. What a killed run leaves is cleared away."""

import os
import platform
import re
import sys
import time
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import get_native_id

# A folder's lock may not reach the other machines that share it, so their drafts must be told from ours.
_HOST = f"riskbench-{zlib.crc32(platform.node().encode()):08x}"
_DRAFT = re.compile(r"\.(?P<name>.+)\.\d+(\.(?P<host>riskbench-\w{8}))?\.part")
_WAIT_SECONDS = 5


def draft_for(path: Path) -> Path:
    return path.with_name(f".{path.name}.{get_native_id()}.{_HOST}.part")


def drafts_of(path: Path) -> list[Path]:
    return [path.with_name(draft[0]) for draft in _drafts_in(path.parent) if draft["name"] == path.name]


@contextmanager
def drafting(paths: Collection[Path]) -> Iterator[None]:
    """Make and lock the folders of these files. When the block has succeeded, clear away older drafts."""
    names: dict[Path, set[str]] = {}
    folders = {parent: parent.resolve() for parent in {path.parent for path in paths}}
    for path in paths:
        names.setdefault(folders[path.parent], set()).add(path.name)
    with ExitStack() as stack:
        locked = {}
        for folder in sorted(names):
            folder.mkdir(parents=True, exist_ok=True)
            locked[folder] = _lock(folder, stack)
        try:
            yield
        except BaseException:
            _remove(map(draft_for, paths))
            raise
        for folder, ours in names.items():
            # Without the lock, the draft of another file may belong to a run that is still going.
            _remove(
                folder / draft[0]
                for draft in _drafts_in(folder)
                if draft["name"] in ours or (locked[folder] and draft["host"] == _HOST)
            )


def _drafts_in(folder: Path) -> list[re.Match[str]]:
    with suppress(OSError):
        return [match for path in folder.iterdir() if (match := _DRAFT.fullmatch(path.name))]
    return []


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _lock(folder: Path, stack: ExitStack) -> bool:
    """Whether the folder could be locked until the stack closes. Windows and some network disks cannot."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            handle = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, handle)
            deadline = time.monotonic() + _WAIT_SECONDS
            while time.monotonic() < deadline:
                with suppress(BlockingIOError):
                    fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    return True
                time.sleep(0.01)
    return False
