"""`python -m benchmarks [NAME...]` times `bench_NAME.py`, or all, beside the peers. `validity` simulates."""

import sys
from importlib import import_module
from pathlib import Path


def print_timings(names):
    print("| Work | Peer | Peer (s) | riskbench (s) | Ratio | Target | Note |\n|---|---|--:|--:|--:|--:|---|")
    for name in names:
        for row in import_module(f"benchmarks.bench_{name}").comparisons():
            print(
                f"| {row.work} | {row.peer} | {row.peer_seconds:.3g} | {row.seconds:.3g} "
                f"| {row.peer_seconds / row.seconds:.1f}x | {row.target:g}x | {row.note} |",
                flush=True,
            )


if __name__ == "__main__":
    if sys.argv[1:] == ["validity"]:
        import_module("benchmarks.validity").main()
    else:
        here = Path(__file__).parent
        print_timings(sys.argv[1:] or sorted(path.stem[6:] for path in here.glob("bench_*.py")))
