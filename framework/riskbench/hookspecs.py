"""The hooks that a plugin may implement. Each is called only when its kind is needed.

Import heavy modules inside the hook, so that the command line starts quickly.
"""

# mypy: disable-error-code="empty-body"
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pluggy

hookspec = pluggy.HookspecMarker("riskbench")
hookimpl = pluggy.HookimplMarker("riskbench")
"""Decorator that marks a plugin's function as a hook. The function's name says which hook it is."""


@hookspec
def riskbench_specs() -> Iterable[Path]:
    """Spec files, or folders in which every YAML file is a spec."""


@hookspec
def riskbench_vocabulary() -> Iterable[Path]:
    """YAML files that declare inputs which several models share, each as a spec's `inputs` would."""


@hookspec
def riskbench_engines() -> Iterable[Any]:
    """Model subclasses, which specs name under `engine`."""


@hookspec
def riskbench_readers() -> Iterable[Any]:
    """Readers of data files."""


@hookspec
def riskbench_preparations() -> Iterable[Any]:
    """Steps that a study names under `prepare`, which reshape its table before mapping."""


@hookspec
def riskbench_metrics() -> Iterable[Any]:
    """Metrics, which studies name under `metrics`."""


@hookspec
def riskbench_fitters() -> Iterable[Any]:
    """Fitter subclasses, which fit files name under `method`."""


@hookspec
def riskbench_simulators() -> Iterable[Any]:
    """Simulated cohorts, for `riskbench simulate` and a study's `simulate`."""


@hookspec
def riskbench_commands() -> Iterable[Any]:
    """Commands to add to the command line."""
