"""Times riskbench beside its peers: `python -m benchmarks [NAME...]` runs `bench_NAME.py`, or all."""

import sys
from importlib import import_module
from pathlib import Path

names = sys.argv[1:] or sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py"))
print("| Work | Peer | Peer (s) | riskbench (s) | Ratio | Target | Note |\n|---|---|--:|--:|--:|--:|---|")
for name in names:
    for row in import_module(f"benchmarks.bench_{name}").comparisons():
        print(
            f"| {row.work} | {row.peer} | {row.peer_seconds:.3g} | {row.seconds:.3g} "
            f"| {row.peer_seconds / row.seconds:.1f}x | {row.target:g}x | {row.note} |",
            flush=True,
        )
