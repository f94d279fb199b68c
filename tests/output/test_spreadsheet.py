import io

import numpy as np
import pandas as pd

from riskbench.output.spreadsheet import csv_text


def test_text_that_a_spreadsheet_would_run_is_defused():
    frame = pd.DataFrame({"=a": ["=1+1", "@x", "-3", " +cmd", "a;=b", None], "b": range(6)})
    assert csv_text(frame).splitlines() == ["'=a,b", "'=1+1,0", "'@x,1", "-3,2", "' +cmd,3", '"a;=b",4', ",5"]


def test_numbers_and_awkward_text_come_back_exactly():
    frame = pd.DataFrame({"x": [0.1 + 0.2, -1e-300, np.nan], "t": ['a,"b"', "c\nd", "é"]})
    back = pd.read_csv(io.StringIO(csv_text(frame)), engine="pyarrow")
    pd.testing.assert_frame_equal(back, frame, check_exact=True)
