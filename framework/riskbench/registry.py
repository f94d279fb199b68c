"""Finds plugins by their entry points, and looks up what they register."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import pluggy

from riskbench import hookspecs
from riskbench.errors import InputError, choices

if TYPE_CHECKING:
    import click

    from riskbench.data.preparation import Preparation
    from riskbench.data.reader import Reader
    from riskbench.fit.fitter import Fitter
    from riskbench.metric import Metric
    from riskbench.model import Model
    from riskbench.simulator import Simulator

T = TypeVar("T")
log = logging.getLogger("riskbench")
_FAILURES = (Exception, SystemExit)


@cache
def plugin_manager() -> pluggy.PluginManager:
    """Every installed plugin, loaded one at a time so that a broken one is named and the rest work."""
    manager = pluggy.PluginManager("riskbench")
    manager.add_hookspecs(hookspecs)
    for entry in sorted(entry_points(group="riskbench"), key=lambda entry: entry.value):
        try:
            plugin = entry.load()
            manager.register(plugin, name=entry.value)
            manager.check_pending()
            if not manager.get_hookcallers(plugin):
                raise ValueError("it has no hooks; mark each with @riskbench.hookimpl")
        except _FAILURES as error:
            log.warning("The plugin %s is broken and was left out: %r", entry.value, error)
            if manager.has_plugin(entry.value):
                manager.unregister(name=entry.value)
    return manager


def engines() -> dict[str, type[Model[Any]]]:
    return _by_name("engines", "engine")


def readers() -> dict[str, Reader]:
    return _by_name("readers")


def preparations() -> dict[str, Preparation]:
    return _by_name("preparations")


def metrics() -> dict[str, Metric]:
    return _by_name("metrics")


def fitters() -> dict[str, type[Fitter[Any]]]:
    return _by_name("fitters")


def simulators() -> dict[str, Simulator]:
    return _by_name("simulators")


def commands() -> dict[str, click.Command]:
    return _by_name("commands")


def spec_paths() -> list[Path]:
    return [path for _, path in _registered("specs", _existing)]


def pick(registered: Mapping[str, T], name: str, what: str, place: object = None) -> T:
    """Look a name up, or say what there is to choose from."""
    if name not in registered:
        message = f"there is no {what} named {name!r}; {choices(name, registered)}"
        raise InputError(f"{place}: {message}" if place else message)
    return registered[name]


def _existing(name: str | Path) -> Path:
    return Path(name).resolve(strict=True)


def _registered(kind: str, read: Callable[[Any], T]) -> Iterator[tuple[str, T]]:
    """What each plugin's hook returns. One that fails, or returns what `read` cannot use, is left out."""
    for hook in getattr(plugin_manager().hook, f"riskbench_{kind}").get_hookimpls():
        try:
            returned: Any = hook.function()
            items = [read(item) for item in returned]
        except _FAILURES as error:
            _warn_once(f"The {kind} of the plugin {hook.plugin_name} were left out: {error!r}")
            continue
        for item in items:
            yield hook.plugin_name, item


@cache
def _warn_once(message: str) -> None:
    log.warning("%s", message)


def _by_name(kind: str, attribute: str = "name") -> dict[str, Any]:
    found: dict[str, Any] = {}
    owners: dict[str, str] = {}
    for plugin, (name, item) in _registered(kind, lambda item: (getattr(item, attribute), item)):
        if name in found:
            raise InputError(f"two {kind} are named {name!r}, in the plugins {owners[name]} and {plugin}")
        found[name], owners[name] = item, plugin
    return found
