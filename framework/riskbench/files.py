"""Writing outputs so that a failed or interrupted run loses nothing."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from riskbench.errors import InputError


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Raise if any output is one of the inputs, under any name."""
    read = {(stat.st_dev, stat.st_ino) for stat in (path.stat() for path in inputs if path.exists())}
    for path in outputs:
        if path.exists() and (path.stat().st_dev, path.stat().st_ino) in read:
            raise InputError(
                f"{path} is an input of this command and would be overwritten; choose another --out"
            )


def write_files(contents: Mapping[Path, str | bytes], inputs: Iterable[Path] = ()) -> None:
    """Write every file beside its place first, and only then move them all in."""
    refuse_overwriting(contents, inputs)
    for path in contents:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} exists and is not a plain file; choose another --out")
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}.part") for path in contents}
    try:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path].write_bytes(content.encode() if isinstance(content, str) else content)
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()


def write_new_files(contents: Mapping[Path, str]) -> None:
    """Write files that the user may go on to edit, refusing to replace any that holds something else."""
    for path, content in contents.items():
        if path.is_file() and path.read_bytes() != content.encode():
            raise InputError(
                f"{path} exists and holds something else; move it away, or write to another place"
            )
    write_files(contents)
