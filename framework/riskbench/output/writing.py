"""Writing outputs, so that no input, no file of the user's and no earlier result is lost."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from riskbench.errors import InputError
from riskbench.output.checksums import REPORT_LIST, ChecksumList, is_report_list, sha256
from riskbench.output.drafts import draft_for, drafting

MOST_NAMED = 5


def write_files(
    contents: Mapping[Path, str | bytes],
    inputs: Iterable[Path] = (),
    *,
    force: bool = False,
    report: Path | None = None,
    recognise: Callable[[bytes], bool] | None = None,
    record: bool = True,
) -> None:
    """Write all of these files, or none of them.

    None of the `inputs` is ever replaced. Without `force`, neither is a file that riskbench did not write, or
    that has been edited since. `recognise` judges a file for which there is no checksum, and `record=False`
    keeps no checksums. The files in the folder `report` take the place of the whole report that is there.
    """
    new = {Path(path): each.encode() if isinstance(each, str) else each for path, each in contents.items()}
    lists: dict[ChecksumList, dict[Path, bytes]] = {}
    for path, content in new.items() if record else ():
        lists.setdefault(ChecksumList.of(path, report), {})[path] = content
    new |= {listed.path: listed.text(files) for listed, files in lists.items() if not listed.hidden}
    inputs = list(inputs)
    require_replaceable(new, inputs, force=force, report=report, recognise=recognise)

    earlier = ChecksumList(report / REPORT_LIST).unedited() if report else []
    kept = {*new, *_among(earlier, inputs)}
    stale = [path for path in earlier if path not in kept]
    hidden = [listed for listed in lists if listed.hidden]
    with drafting([*new, *stale, *(listed.path for listed in hidden)]):
        for path, content in {**new, **{each.path: each.text(lists[each]) for each in hidden}}.items():
            with _naming(path):
                draft_for(path).write_bytes(content)
        _move_in([*stale, *new], remove=set(stale))
        for listed in hidden:
            # In a shared folder such as /tmp, the list may be another user's.
            with suppress(PermissionError):
                draft_for(listed.path).replace(listed.path)


def require_replaceable(
    outputs: Mapping[Path, bytes | None],
    inputs: Iterable[Path] = (),
    *,
    force: bool = False,
    report: Path | None = None,
    recognise: Callable[[bytes], bool] | None = None,
) -> None:
    """Raise the errors that `write_files` would. To check before the work, give None for each content."""
    for folder in dict.fromkeys(path.parent for path in outputs):
        require_writable(folder)
    existing = [path for path in outputs if os.path.lexists(path)]
    for path in _among(existing, inputs):
        raise InputError(f"{path} is an input of this command and would be overwritten; choose another --out")
    read, theirs = cache(ChecksumList.read), []
    for path in existing:
        if not path.is_file():
            raise InputError(f"{path} exists and is not a plain file; choose another --out")
        # Opening it for writing finds a file that another program has locked.
        with _naming(path), path.open("r+b") as file:
            old = b"" if force else file.read()
        if old in (b"", outputs[path]):
            continue
        listed = ChecksumList.of(path, report)
        if checksums := read(listed).get(listed.key(path)):
            if sha256(old) not in checksums:
                theirs.append(f"{path} has been edited since riskbench wrote it")
        elif not (is_report_list(old) if path == listed.path else recognise and recognise(old)):
            theirs.append(f"{path} exists, and riskbench has no record of writing it")
    if theirs:
        more = [f"and {len(theirs) - MOST_NAMED:,} more"] if len(theirs) > MOST_NAMED else []
        them = "them" if len(theirs) > 1 else "it"
        raise InputError(
            "; ".join(theirs[:MOST_NAMED] + more) + f". Nothing was written. Move {them}, write to another "
            f"place, or replace {them} with --force (in Python, force=True)"
        )


def require_writable(folder: Path) -> None:
    """Raise unless files can be made in this folder, which need not exist yet. Nothing is left behind."""
    try:
        nearest = next(path for path in (folder, *folder.parents) if path.is_symlink() or path.exists())
        if not nearest.is_dir():
            raise InputError(f"cannot write in {folder}: {nearest} is not a folder")
        trial = draft_for(nearest / "trial")
        trial.touch()
        trial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write in the folder {folder.absolute()}: {error.strerror}") from None


def _among(paths: Iterable[Path], inputs: Iterable[Path]) -> list[Path]:
    """The paths that are one of the inputs, under any name."""
    read = {(stat.st_dev, stat.st_ino) for stat in (path.stat() for path in inputs if path.exists())}
    return [path for path in paths if path.exists() and (path.stat().st_dev, path.stat().st_ino) in read]


def _move_in(paths: list[Path], remove: Collection[Path]) -> None:
    """Replace each file by its draft, or remove it. If one step fails, undo those before it."""
    before: dict[Path, bytes | None] = {}
    try:
        for path in paths:
            with _naming(path):
                # The last step has none after it that could fail.
                old = path.read_bytes() if path is not paths[-1] and path.exists() else None
                if path in remove:
                    path.unlink()
                else:
                    draft_for(path).replace(path)
            if path is not paths[-1]:
                before[path] = old
    except BaseException:
        for path, old in before.items():
            if old is None:
                path.unlink()
            else:
                draft_for(path).write_bytes(old)
                draft_for(path).replace(path)
        raise


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """An error names the output, and not its draft."""
    try:
        yield
    except PermissionError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror or error}. If it is open in another program, such as "
            "Excel, close it and run again. Nothing was written"
        ) from None
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
