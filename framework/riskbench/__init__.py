"""Declare clinical risk models in YAML and compare them with one evaluator.

The public API is listed in `__init__.pyi`. Names load on first use, so that the command line starts
without numpy or pandas.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
