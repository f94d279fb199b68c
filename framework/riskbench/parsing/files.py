"""A file's bytes and text, within the limit on size."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from riskbench.errors import InputError
from riskbench.parsing.decoding import decode

MAX_BYTES = 2_000_000_000

_PACKED: dict[tuple[bytes, ...], Callable[[Path], Any]] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d1AY&SY" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ\0",): lzma.open,
}


def refuse_above_limit(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{path}: a file may hold at most {MAX_BYTES:,} bytes once unpacked; "
            "leave out the columns that the study does not use, or split it into several files"
        )


def read_text(path: Path, encoding: str | None = None) -> str:
    """UTF-8, UTF-16 or Western Windows text, unless `encoding` names another. It may be compressed."""
    return decode(unpacked(path), encoding)[0]


def unpacked(path: Path) -> bytes:
    """The contents of a file that may be compressed with gzip, bzip2 or xz."""
    refuse_above_limit(path, path.stat().st_size)
    content = path.read_bytes()
    opened = next((opened for marks, opened in _PACKED.items() if content.startswith(marks)), None)
    if opened is None:
        return content
    try:
        with opened(path) as file:
            # Seeking unpacks without keeping, so a file past the limit never fills the memory.
            refuse_above_limit(path, file.seek(MAX_BYTES + 1))
            file.seek(0)
            return bytes(file.read())
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{path}: this is not a whole compressed file ({error})") from None
