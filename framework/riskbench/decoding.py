"""Bytes into text."""

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decoded(content: bytes, encoding: str | None = None) -> str | None:
    """UTF-8, UTF-16 or Western Windows text, unless `encoding` names another. None for anything else."""
    # With no sample to judge, the first encoding that fits every byte wins. Judged by their looks,
    # some tables of valid UTF-8 were taken for Windows text.
    encodings = [encoding] if encoding else _ENCODINGS
    match = from_bytes(
        content, steps=1, chunk_size=0, cp_isolation=encodings, preemptive_behaviour=False
    ).best()
    return None if match is None else str(match).removeprefix("\ufeff")
