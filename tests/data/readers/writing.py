"""Writes a small Stata, SAS or SPSS file."""

import numpy as np
import pandas as pd
import pyreadstat

WRITE = {".dta": pyreadstat.write_dta, ".sav": pyreadstat.write_sav, ".xpt": pyreadstat.write_xport}


def written(path, values, display_format):
    frame = pd.DataFrame({"x": np.array(values, dtype=float), "age": 50.0})
    WRITE[path.suffix](frame, str(path), variable_format={"x": display_format})
    return path
