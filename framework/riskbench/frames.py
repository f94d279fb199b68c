"""What makes a DataFrame behave alike under pandas 2.3 and 3, without setting any of its options."""

from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

# What "str" means in pandas 3. In 2.3 "str" gives objects, and turns a missing value into the text "nan".
TEXT = pd.StringDtype("pyarrow", na_value=np.nan)


def records(table: pd.DataFrame) -> list[Any]:
    """A table's rows, each with its cells as attributes."""
    names = table.columns.tolist()
    rows = zip(*(table[name].tolist() for name in names), strict=True)
    return [SimpleNamespace(**dict(zip(names, row, strict=True))) for row in rows]
