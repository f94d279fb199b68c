"""A file's text, within the limit on size."""

import gzip
import zlib
from pathlib import Path

from riskbench.decoding import decoded
from riskbench.errors import InputError

MAX_BYTES = 2_000_000_000


def refuse_above_limit(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{path}: a file may hold at most {MAX_BYTES:,} bytes once unpacked; "
            "leave out the columns that the study does not use, or split it into several files"
        )


def read_text(path: Path, encoding: str | None = None) -> str:
    """UTF-8, UTF-16 or Western Windows text, unless `encoding` names another; gzipped if its name says so."""
    text = decoded(_contents(path), encoding)
    if text is None:
        raise InputError(
            f"{path}: this is not {encoding or 'UTF-8, UTF-16 or Western Windows'} text; "
            "save it as UTF-8, or name its encoding as in `read: {encoding: cp1251}`"
        )
    return text


def _contents(path: Path) -> bytes:
    refuse_above_limit(path, path.stat().st_size)
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    try:
        with gzip.open(path) as file:
            # Seeking unpacks without keeping, so a file past the limit never fills the memory.
            refuse_above_limit(path, file.seek(MAX_BYTES + 1))
            file.seek(0)
            return file.read()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: this is not a whole gzip file ({error})") from None
