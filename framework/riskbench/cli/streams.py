"""Lets any text be printed, whatever the encoding of the terminal or the pipe."""

import codecs
import io
import sys

# A minus sign or a comparison must not be lost, or be turned into a question mark.
_PLAIN = str.maketrans(
    {"−": "-", "–": "-", "≥": ">=", "≤": "<=", "×": "x", "…": "...", "→": "->", "±": "+/-"}
)


def print_any_text() -> None:
    """Write characters that the encoding lacks as ASCII signs, or else as escapes such as \\u4e2d."""
    codecs.register_error("riskbench", _in_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="riskbench")


def _in_ascii(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return lacking.translate(_PLAIN).encode("ascii", "backslashreplace"), error.end
