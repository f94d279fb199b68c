"""The bundled specs, one folder to a model family, with their tables beside them."""

from pathlib import Path

FOLDER = Path(__file__).parent
