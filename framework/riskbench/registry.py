"""Finds plugins by their entry points, and looks up what they register."""

import inspect
import logging
import traceback
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, TypeVar

import pluggy

from riskbench import hookspecs
from riskbench.errors import InputError, choices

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


# Items are untyped here, so that every part of the core can import the registry.
def engines() -> dict[str, Any]:
    return _by_name("engines", "engine", "numbers_type", "compute", "predict")


def readers() -> dict[str, Any]:
    return _by_name("readers", "name", "accepts", "read")


def preparations() -> dict[str, Any]:
    return _by_name("preparations", "name", "settings_type", "apply")


def metrics() -> dict[str, Any]:
    return _by_name("metrics", "name", "compute")


def fitters() -> dict[str, Any]:
    return _by_name("fitters", "name", "settings_type", "fit")


def simulators() -> dict[str, Any]:
    return _by_name("simulators", "name", "summary", "size", "simulate", "study")


def commands() -> dict[str, Any]:
    return _by_name("commands", "name", "invoke")


def spec_paths() -> list[Path]:
    return [path for _, path in _registered("specs", _existing)]


def vocabulary_paths() -> list[Path]:
    return [path for _, path in _registered("vocabulary", _existing)]


def pick(registered: Mapping[str, T], name: str, what: str, place: object = None) -> T:
    """Look a name up, or say what there is to choose from."""
    if name not in registered:
        message = f"there is no {what} named {name!r}; {choices(name, registered)}"
        raise InputError(f"{place}: {message}" if place else message)
    return registered[name]


def failure_in_plugin(error: BaseException) -> str | None:
    """The message for an error raised in a third party's plugin, with its file and line; else None."""
    foreign = {
        entry.module.partition(".")[0]
        for entry in entry_points(group="riskbench")
        if not entry.dist or entry.dist.name != "riskbench"
    }
    what = f"{type(error).__name__}: {error}"
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if (package := frame.f_globals.get("__name__", "").partition(".")[0]) in foreign:
            return f"the plugin {package} failed at {frame.f_code.co_filename}, line {line}: {what}"
    # riskbench itself may have asked a plugin's object for what it lacks.
    owner = type(error.obj) if isinstance(error, AttributeError) else object
    package = owner.__module__.partition(".")[0]
    return f"the plugin {package} failed: {what}" if package in foreign else None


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


def _by_name(kind: str, *attributes: str) -> dict[str, Any]:
    """Registered items, keyed by the first of the `attributes`. An item that lacks any is left out."""
    found: dict[str, Any] = {}
    owners: dict[str, str] = {}
    for plugin, item in _registered(kind, lambda item: item):
        lacking = [attribute for attribute in attributes if getattr(item, attribute, None) is None]
        lacking += sorted(item.__abstractmethods__) if inspect.isabstract(item) else []
        if lacking:
            label = getattr(item, "__name__", type(item).__name__)
            _warn_once(
                f"Of the {kind} of the plugin {plugin}, {label} was left out: it has no {', '.join(lacking)}"
            )
            continue
        name = getattr(item, attributes[0])
        if name in found:
            raise InputError(f"two {kind} are named {name!r}, in the plugins {owners[name]} and {plugin}")
        found[name], owners[name] = item, plugin
    return found
