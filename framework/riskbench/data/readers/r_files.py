"""R's .rds and .RData files. They are parsed into plain values, and nothing in them is run."""

import codecs
import time
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd
from attrs import Factory, frozen

from riskbench.columns import FloatArray
from riskbench.data.cells import as_text
from riskbench.data.conversion import DAY, NESTED, Unreadable, categories_of, dates_of, durations_of, frame_of
from riskbench.data.readers.by_suffix import chosen_dataset, from_extra
from riskbench.data.table import Table
from riskbench.errors import InputError
from riskbench.frames import TEXT
from riskbench.parsing.decoding import decode_each
from riskbench.parsing.files import unpacked
from riskbench.parsing.header import ROW_NAMES
from riskbench.parsing.settings import ReadSettings

_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": DAY, "weeks": 7 * DAY}
# Bits by which R marks a text's encoding. It reads Latin-1 as Windows does.
_MARKS = {4: "cp1252", 8: "utf-8", 64: "ascii"}


def read_r(path: Path, read: ReadSettings) -> Table:
    parser, content = from_extra("rdata.parser", path), unpacked(path)
    compact = {**parser.DEFAULT_ALTREP_MAP, **_COMPACT}
    try:
        # It warns of a suffix that it did not expect, and of details that no table needs.
        with warnings.catch_warnings(action="ignore"):
            parsed = parser.parse_data(content, altrep_constructor_dict=compact)
        # In the C locale R declares ASCII, whatever its text holds.
        native = codecs.lookup(parsed.extra.encoding or "ascii").name
        file = _File(path, read, read.encoding or (None if native == "ascii" else native))
        return file.table(parsed.object)
    except InputError:
        raise
    except Exception as error:  # The parser has no error of its own, and fails in many ways on damage.
        raise InputError(
            f"{path}: this cannot be read as an R file ({error or 'it is damaged'}); "
            "save the data frame alone with saveRDS()"
        ) from None


@frozen(eq=False)
class _File:
    path: Path
    read: ReadSettings
    encoding: str | None
    """Of text that R has not marked."""
    inferred: set[tuple[str, str]] = Factory(set)

    def table(self, root: Any) -> Table:
        if "data.frame" in self.attribute(root, "class"):
            return self.data_frame(root)
        objects = self.pairs(root)
        if _kind(root) == "VEC":
            objects = dict(zip(self.attribute(root, "names"), root.value, strict=False))
        frames = [name for name, each in objects.items() if "data.frame" in self.attribute(each, "class")]
        if not frames:
            raise InputError(
                f"{self.path}: it holds no data frame; convert with as.data.frame() and save that"
            )
        name = chosen_dataset(self.path, frames, self.read)
        if len(objects) > 1 and not self.read.dataset:
            self.inferred.add(("dataset", name))
        return self.data_frame(objects[name])

    def data_frame(self, frame: Any) -> Table:
        names, rows = self.attribute(frame, "names"), self.pairs(frame.attributes)["row.names"]
        # R writes the row names 1 to n as NA and n or -n.
        size = abs(int(rows.value[1])) if np.ma.is_masked(rows.value) else len(rows.value)
        vectors = list(frame.value)
        if _kind(rows) == "STR":
            names, vectors = [ROW_NAMES, *names], [rows, *vectors]
        labels = {name: self.labels(vector) for name, vector in zip(names, vectors, strict=True)}
        return Table(
            frame_of([name or "" for name in names], [self.column(vector, size) for vector in vectors]),
            (self.path,),
            labels={name: labelled for name, labelled in labels.items() if labelled},
            inferred=self.inferred,
        )

    def column(self, vector: Any, size: int) -> "pd.Series[Any]":
        classes = self.attribute(vector, "class")
        if "POSIXlt" in classes:
            return Unreadable("it is a POSIXlt; convert it with as.Date()").column(size)
        if _kind(vector) not in ("LGL", "INT", "REAL", "STR") or len(vector.value) != size:
            return NESTED.column(size)
        if "factor" in classes:
            levels = as_text(self.plain(self.pairs(vector.attributes)["levels"]))
            return categories_of(np.ma.filled(vector.value, 0) - 1, levels)
        if "integer64" in classes:
            whole = vector.value.view(np.int64)
            return pd.Series(pd.arrays.IntegerArray(whole, whole == np.iinfo(np.int64).min))
        values = self.plain(vector)
        if "haven_labelled_spss" in classes:
            values = values.mask(values.isin(self.attribute(vector, "na_values")))
            if bounds := self.attribute(vector, "na_range"):
                values = values.mask(values.between(*bounds))
        with np.errstate(over="ignore"):
            if "Date" in classes:
                return dates_of(_floats(vector) * DAY)
            if "difftime" in classes:
                return durations_of(_floats(vector) * _SECONDS[self.attribute(vector, "units")[0]])
        return self.moments(vector) if "POSIXct" in classes else values

    def moments(self, vector: Any) -> "pd.Series[Any]":
        """As R shows them: in the column's time zone, or else in this computer's."""
        seconds = _floats(vector)
        zone = next(iter(self.attribute(vector, "tzone")), "") or self.read.time_zone
        if zone in ("UTC", "GMT"):
            return dates_of(seconds)
        if not zone:
            self.inferred.add(("time_zone", time.tzname[0]))
        elif zone not in available_timezones():
            reason = f"its time zone, {zone}, is not known; convert it with as.Date()"
            return Unreadable(reason).column(len(seconds))
        # Beyond these years a date is refused or stands for unknown, and zones have no rules.
        usual = np.abs(seconds) < 9e9
        local = pd.to_datetime(seconds[usual], unit="s", utc=True).tz_convert(
            ZoneInfo(zone) if zone else "tzlocal()"
        )
        seconds[usual] = local.tz_localize(None).to_numpy().astype("datetime64[s]").astype(np.int64)
        return dates_of(seconds)

    def labels(self, vector: Any) -> dict[float | str, str]:
        """haven's value labels."""
        codes = self.pairs(vector.attributes).get("labels")
        if codes is None or not {"haven_labelled", "labelled"} & set(self.attribute(vector, "class")):
            return {}
        labelled = zip(self.plain(codes).tolist(), self.attribute(codes, "names"), strict=False)
        return {code: label for code, label in labelled if pd.notna(code) and label}

    def plain(self, vector: Any) -> "pd.Series[Any]":
        if _kind(vector) == "STR":
            return pd.Series(self.texts(vector.value), dtype=TEXT)
        if _kind(vector) == "LGL":
            return pd.Series(
                pd.arrays.BooleanArray(np.ma.getdata(vector.value), np.ma.getmaskarray(vector.value))
            )
        return pd.Series(_floats(vector))

    def texts(self, strings: list[Any]) -> list[str | None]:
        written = [(string.value, string.info.gp & sum(_MARKS)) for string in strings]
        distinct = [key for key in dict.fromkeys(written) if key[0] is not None]
        texts: dict[tuple[bytes, int], str] = {}
        for mark in {mark for _, mark in distinct}:
            keys = [key for key in distinct if key[1] == mark]
            encoding = _MARKS.get(mark, self.encoding)
            readable, found = decode_each([raw for raw, _ in keys], encoding)
            texts.update(zip(keys, readable, strict=True))
            if not encoding:
                self.inferred.add(("encoding", found))
        return [texts.get(key) for key in written]

    def pairs(self, pairs: Any) -> dict[str, Any]:
        """A pairlist, in which R keeps a workspace's objects and an object's attributes."""
        found = {}
        while pairs is not None and _kind(pairs) == "LIST" and pairs.tag:
            (name,) = self.texts([(pairs.tag.referenced_object or pairs.tag).value])
            found[name or ""], pairs = pairs.value
        return found

    def attribute(self, owner: Any, name: str) -> list[Any]:
        vector = self.pairs(owner.attributes).get(name)
        if vector is None:
            return []
        if _kind(vector) == "STR":
            return self.texts(vector.value)
        # Names made by as.character() are still numbers.
        return (as_text(self.plain(vector)) if name == "names" else self.plain(vector)).tolist()


def _kind(value: Any) -> str:
    return str(value.info.type.name)


def _floats(vector: Any) -> FloatArray:
    values = np.ma.filled(vector.value.astype(np.float64), np.nan)
    # R's NA is a signalling NaN, on which arithmetic warns.
    return np.where(np.isnan(values), np.nan, values)


def _wrapped(state: Any) -> tuple[Any, Any]:
    inner = state.value[0]
    return _bare(inner), inner.value


def _sequence(state: Any) -> tuple[Any, Any]:
    size, start, step = state.value
    info = _bare(state)
    info.type = type(info.type).INT
    return info, np.arange(start, start + size * step, step, dtype=np.int32)


def _bare(value: Any) -> Any:
    return replace(value.info, attributes=False, tag=False)


# Vectors that R stores compactly (ALTREP). The library's own versions lose the NA of as.character(numbers),
# and the end of a falling sequence.
_COMPACT = {b"deferred_string": _wrapped, b"wrap_list": _wrapped, b"compact_intseq": _sequence}
