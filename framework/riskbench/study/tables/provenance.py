"""What a study's numbers were made from. It holds no path or date, so that it is the same on every run."""

import hashlib
import platform
from importlib.metadata import entry_points, version
from pathlib import Path

import pandas as pd

from riskbench.study.selection import Run

_LIBRARIES = ("numpy", "pandas", "scipy", "matplotlib")


def provenance(runs: list[Run]) -> pd.DataFrame:
    """Of the main run, which comes first, and its variations."""
    study = runs[0].study
    plugins = sorted({entry.dist.name for entry in entry_points(group="riskbench") if entry.dist})
    records = [("version", name, version(name)) for name in ("riskbench", *plugins, *_LIBRARIES)]
    records += [("version", "python", platform.python_version()), ("seed", "study", str(study.seed))]
    if study.simulate and not runs[0].cohort.sources:
        records.append(("seed", "simulation", str(study.simulate.seed)))
    records += [("study SHA-256", path.name, _sha256(path)) for path in study_files(runs[0])]
    for sources, cohort in {run.cohort.sources: run.cohort for run in reversed(runs)}.items():
        # One of many files may be named after a person or a family.
        name = sources[0].name if len(sources) == 1 else f"{len(sources):,} files" if sources else "table"
        records.append(("data SHA-256", name, cohort.sha256()))
    records += [("spec SHA-256", path.name, _sha256(path)) for path in spec_files(runs)]
    inferred = (each for run in runs for each in run.cohort.inferred)
    records += [(f"inferred from {each.file}", each.key, each.value) for each in inferred]
    return pd.DataFrame(dict.fromkeys(records).keys(), columns=["item", "name", "value"])


def study_files(run: Run) -> list[Path]:
    path = run.study.place.node.file
    return [path] if path and path.is_file() else []


def spec_files(runs: list[Run]) -> list[Path]:
    models = [entrant.model for run in runs for entrant in run.entrants.values() if entrant.model]
    return list(dict.fromkeys(path for model in models for path in model.files()))


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
