"""What makes a DataFrame behave alike under pandas 2.3 and 3, without setting any of its options."""

from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

# What "str" means in pandas 3. In 2.3 "str" gives objects, and turns a missing value into the text "nan".
TEXT = pd.StringDtype("pyarrow", na_value=np.nan)


def with_text_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with its columns of strings as `TEXT`, as pandas 3 would have inferred them."""
    names = [
        name
        for name, column in frame.items()
        if column.dtype == object and pd.api.types.infer_dtype(column) == "string"
    ]
    return frame.astype(dict.fromkeys(names, TEXT)) if names else frame


def records(table: pd.DataFrame) -> list[Any]:
    names = table.columns.tolist()
    rows = zip(*(table[name].tolist() for name in names), strict=True)
    return [SimpleNamespace(**dict(zip(names, row, strict=True))) for row in rows]
