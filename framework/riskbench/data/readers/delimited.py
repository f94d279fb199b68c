"""CSV and TSV files. Every cell stays text until something says what its column is."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from riskbench.data.readers.tidying import tidied
from riskbench.data.table import Table
from riskbench.errors import InputError
from riskbench.frames import TEXT
from riskbench.parsing.decoding import decode
from riskbench.parsing.delimited import RaggedRows, parse_delimited
from riskbench.parsing.files import unpacked
from riskbench.parsing.settings import ReadSettings


def read_delimited(path: Path, read: ReadSettings) -> Table:
    text, encoding = decode(unpacked(path), read.encoding)
    try:
        layout, cells, lines = parse_delimited(text, path, read)
    except RaggedRows as error:
        nameless = "set `read: {row_names: true}` if rows start with a name, " if error.one_too_many else ""
        raise InputError(f"{error}, {nameless}or set `read: {{header_line: ..., separator: ...}}`") from None
    del text
    frame = cells.to_pandas(types_mapper={pa.large_string(): TEXT}.get).set_axis(pd.Index(lines, name="line"))
    frame = frame.iloc[:, : len(layout.names)]
    found = {"encoding": encoding, "separator": layout.separator_name, "header_line": layout.header_start}
    if layout.row_names is not None:
        found["row_names"] = "true" if layout.row_names else "false"
    return tidied(frame.set_axis(layout.names[: frame.shape[1]], axis=1), path, read, layout.titles, found)
