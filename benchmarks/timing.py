"""What every benchmark shares: the clock, the peers and the form of a result."""

import os
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
PEERS = Path(os.environ.get("RISKBENCH_PEERS", ROOT / ".peers"))
RSCRIPT = PEERS / "r/bin/Rscript"
PEER_PYTHON = PEERS / "python/bin/python"
RISKBENCH = Path(sys.executable).with_name("riskbench")
REFERENCE = Path(os.environ.get("RISKBENCH_REFERENCE", ROOT.parent / "shared"))


@dataclass(frozen=True)
class Comparison:
    """One row of the table, in elapsed seconds. A benchmark first checks that the answers agree."""

    work: str
    peer: str
    peer_seconds: float
    seconds: float
    target: float
    note: str = ""


def best_of(function, runs=3):
    """The least elapsed time, and the last result."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return min(times), result


def run(*command):
    """Run a program to its end, and return what it printed."""
    return subprocess.run(
        [str(part) for part in command], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def peak_megabytes(*command):
    """The most memory that a program held. It starts from a new process, whose own peak is small."""
    return float(run(sys.executable, "-m", "benchmarks.timing", *command))


if __name__ == "__main__":
    run(*sys.argv[1:])
    print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
