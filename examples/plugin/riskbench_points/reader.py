"""A reader for files with one JSON object to a line."""

import pandas as pd

from riskbench import InputError, Table


class JsonLines:
    name = "jsonl"

    def accepts(self, path):
        return path.suffix.lower() == ".jsonl"

    def read(self, paths, settings):
        return Table(pd.concat(map(_frame, paths), ignore_index=True), tuple(paths))


def _frame(path):
    try:
        frame = pd.read_json(path, lines=True, dtype=False, convert_dates=False, precise_float=True)
    except (ValueError, TypeError) as error:
        raise InputError(f"{path}: expected one JSON object on each line ({error})") from None
    if frame.empty:
        raise InputError(f"{path}: it has no rows")
    return frame
