"""Every public name is documented, and whatever it returns is public."""

import inspect
import re
import typing
from collections import ChainMap
from functools import cached_property

import attrs
import pytest
from matplotlib.figure import Figure
from pandas import DataFrame
from sphinx.pycode import ModuleAnalyzer

import riskbench
import riskbench.testing

PUBLIC = {name: getattr(module, name) for module in (riskbench, riskbench.testing) for name in module.__all__}
CLASSES = {name: value for name, value in PUBLIC.items() if inspect.isclass(value)}


def is_ours(value):
    return getattr(value, "__module__", "").partition(".")[0] == "riskbench"


def function_behind(member):
    if isinstance(member, property):
        return member.fget
    if isinstance(member, cached_property):
        return member.func
    return getattr(member, "__func__", member)


def public_functions():
    """Functions, and the methods and properties of classes, each with its docstring or an inherited one."""
    found = {name: (value, value.__doc__) for name, value in PUBLIC.items() if inspect.isfunction(value)}
    for name, cls in CLASSES.items():
        for base in filter(is_ours, reversed(cls.__mro__)):
            for key, member in vars(base).items():
                if not key.startswith("_") and inspect.isfunction(function := function_behind(member)):
                    found[f"{name}.{key}"] = function, inspect.getdoc(getattr(cls, key))
    return found


FUNCTIONS = public_functions()


def unnamed(names, docstring):
    """The names without an entry, such as `horizon: Years.`, in a Google-style section."""
    return [name for name in names if not re.search(rf"^\s+\**{name}( \(.*\))?:", docstring, re.MULTILINE)]


def parameters(function):
    return [name for name in inspect.signature(function).parameters if name not in ("self", "cls")]


def types_in(annotation):
    if isinstance(annotation, list):
        parts = annotation
    else:
        yield typing.get_origin(annotation) or annotation
        parts = typing.get_args(annotation)
    for part in parts:
        yield from types_in(part)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_documents_each_parameter(name):
    function, docstring = FUNCTIONS[name]
    assert docstring
    assert unnamed(parameters(function), docstring) == []


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_documents_each_field(name):
    cls = CLASSES[name]
    assert cls.__doc__
    bases = list(filter(is_ours, cls.__mro__))
    if attrs.has(cls):
        fields = [field.name for field in attrs.fields(cls) if not field.name.startswith("_")]
    else:
        fields = parameters(cls.__init__) if is_ours(cls.__init__) else []
    with_own_docstring = {
        field
        for base in bases
        for owner, field in ModuleAnalyzer.for_module(base.__module__).find_attr_docs()
        if owner == base.__name__
    }
    docstrings = "\n".join(each.__doc__ or "" for each in [*bases, cls.__init__])
    assert unnamed([field for field in fields if field not in with_own_docstring], docstrings) == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_what_a_function_returns_is_public(name):
    function = inspect.unwrap(FUNCTIONS[name][0])
    # Some modules import these for the type checker alone.
    names = ChainMap(function.__globals__, PUBLIC, {"DataFrame": DataFrame, "Figure": Figure})
    holder = type("Holder", (), {"__annotations__": {"result": function.__annotations__["return"]}})
    returned = types_in(typing.get_type_hints(holder, {}, names)["result"])
    ours = [each for each in returned if inspect.isclass(each) and is_ours(each)]
    assert [each.__name__ for each in ours if each not in CLASSES.values()] == []
