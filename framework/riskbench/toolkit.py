"""Helpers that the bundled plugins share with the core. They are unstable: any release may change them.

They are listed in `toolkit.pyi`, and load on first use.
"""

import ast
from importlib import import_module
from pathlib import Path

# lazy_loader would store each name on the package, and so make it look public.
_MODULES = {
    alias.name: f"riskbench.{node.module}"
    for node in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(node, ast.ImportFrom)
    for alias in node.names
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"riskbench.toolkit has no {name}")
    return getattr(import_module(_MODULES[name]), name)
