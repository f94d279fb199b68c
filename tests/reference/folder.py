"""The folder of other people's data and reference results, which the project cannot bundle."""

import os
from pathlib import Path

import pytest

_NAMED = os.environ.get("RISKBENCH_REFERENCE")
REFERENCE = Path(_NAMED or "").resolve()

needs_reference = pytest.mark.skipif(
    not _NAMED, reason="RISKBENCH_REFERENCE does not name the reference folder"
)


def discovered(pattern):
    """The files that match, to parametrize over. With the folder named, finding none is a failure."""
    if not _NAMED:
        return []
    found = sorted(REFERENCE.glob(pattern))
    assert found, f"nothing matches {pattern} in {REFERENCE}"
    return found
