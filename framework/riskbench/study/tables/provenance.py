"""What a study's numbers were made from. It holds no path or date, so that it is the same on every run."""

import hashlib
import platform
from importlib.metadata import entry_points, version
from pathlib import Path

import pandas as pd

from riskbench.study.comparison import Comparison
from riskbench.study.settings import Study

_LIBRARIES = ("numpy", "pandas", "scipy", "matplotlib")


def provenance(comparison: Comparison) -> pd.DataFrame:
    study, cohort = comparison.study, comparison.cohort
    plugins = sorted({entry.dist.name for entry in entry_points(group="riskbench") if entry.dist})
    records = [("version", name, version(name)) for name in ("riskbench", *plugins, *_LIBRARIES)]
    records += [("version", "python", platform.python_version()), ("seed", "study", str(study.seed))]
    if study.simulate and not cohort.sources:
        records.append(("seed", "simulation", str(study.simulate.seed)))
    records += [("study SHA-256", path.name, _sha256(path)) for path in _study_files(study)]
    # One of many files may be named after a person or a family.
    sources = cohort.sources
    name = sources[0].name if len(sources) == 1 else f"{len(sources):,} files" if sources else "table"
    records.append(("data SHA-256", name, cohort.sha256()))
    records += [("spec SHA-256", path.name, _sha256(path)) for path in _spec_files(comparison)]
    records += [(f"inferred from {each.file}", each.key, each.value) for each in cohort.inferred]
    return pd.DataFrame(dict.fromkeys(records).keys(), columns=["item", "name", "value"])


def input_files(comparison: Comparison) -> list[Path]:
    return [*comparison.cohort.sources, *_study_files(comparison.study), *_spec_files(comparison)]


def _study_files(study: Study) -> list[Path]:
    path = study.place.node.file
    return [path] if path and path.is_file() else []


def _spec_files(comparison: Comparison) -> list[Path]:
    models = [each.model for each in comparison.models.values() if each.model]
    return list(dict.fromkeys(path for model in models for path in model.files()))


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
