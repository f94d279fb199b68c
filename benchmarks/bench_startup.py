"""How quickly the command line answers, beside importing pandas."""

import sys

from benchmarks.timing import RISKBENCH, Comparison, best_of, run


def comparisons():
    peer, _ = best_of(lambda: run(sys.executable, "-c", "import pandas"), runs=7)
    for argument in ("--help", "models"):
        seconds, _ = best_of(lambda argument=argument: run(RISKBENCH, argument), runs=7)
        yield Comparison(f"`riskbench {argument}`", "`import pandas`", peer, seconds, 1)
