"""Bytes into text."""

import codecs
from collections.abc import Sequence

from charset_normalizer import from_bytes

# Latin-1 has a character for every byte, so a stray byte in a column that nobody uses stops nothing.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]


def decode(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text and its encoding: UTF-8, UTF-16 or Western Windows text, unless `encoding` names another.

    A byte that the named encoding does not have becomes U+FFFD.
    """
    if encoding:
        return content.decode(encoding, errors="replace").removeprefix("\ufeff"), encoding
    # These options turn off the library's heuristics, which can take valid UTF-8 for Windows text.
    # The first encoding that fits every byte is used.
    match = from_bytes(
        content, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    assert match is not None
    return str(match).removeprefix("\ufeff"), codecs.lookup(match.encoding).name


def decoded(content: bytes) -> str:
    return decode(content)[0]


def decode_each(texts: Sequence[bytes], encoding: str | None) -> tuple[list[str], str]:
    """Texts without a NUL that share an encoding, such as those of one column."""
    # The leading NUL keeps a first text from being taken for a byte-order mark.
    text, found = decode(b"\0".join([b"", *texts]), encoding)
    return text.split("\0")[1:], found
