"""The hooks that a plugin may implement. Each is called only when its kind is needed.

Import heavy modules inside the hook, so that the command line starts quickly.
"""

# mypy: disable-error-code="empty-body"
from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    import click

    from riskbench.data.preparation import Preparation
    from riskbench.data.reader import Reader
    from riskbench.fit.fitter import Fitter
    from riskbench.metric import Metric
    from riskbench.model import Model
    from riskbench.simulator import Simulator

hookspec = pluggy.HookspecMarker("riskbench")
hookimpl = pluggy.HookimplMarker("riskbench")


@hookspec
def riskbench_specs() -> Iterable[Path]:
    """Spec files, or folders in which every YAML file is a spec."""


@hookspec
def riskbench_engines() -> Iterable[type[Model[Any]]]:
    """Model subclasses, which specs name under `engine`."""


@hookspec
def riskbench_readers() -> Iterable[Reader]:
    """Readers of data files."""


@hookspec
def riskbench_preparations() -> Iterable[Preparation]:
    """Steps that a study names under `prepare`, which reshape its table before mapping."""


@hookspec
def riskbench_metrics() -> Iterable[Metric]:
    """Metrics, which studies name under `metrics`."""


@hookspec
def riskbench_fitters() -> Iterable[type[Fitter[Any]]]:
    """Fitter subclasses, which fit files name under `method`."""


@hookspec
def riskbench_simulators() -> Iterable[Simulator]:
    """Simulated cohorts, for `riskbench simulate` and a study's `simulate`."""


@hookspec
def riskbench_commands() -> Iterable[click.Command]:
    """Commands to add to the command line."""
