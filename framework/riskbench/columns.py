"""The arrays that pass between data, models and metrics."""

from collections.abc import Iterable, Mapping
from typing import Any, Self, TypeAlias

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

FloatArray: TypeAlias = NDArray[np.float64]
IntArray: TypeAlias = NDArray[np.signedinteger[Any]]
BoolArray: TypeAlias = NDArray[np.bool_]
Rows: TypeAlias = IntArray | BoolArray


@frozen(eq=False)
class Categories:
    """A column of labels, held as integer codes. Index it with row numbers or a mask to take some rows.

    Attributes:
        codes: For each row, an index into `levels`, or -1 for unknown.
        levels: The labels.
    """

    codes: IntArray
    levels: tuple[str, ...]

    @classmethod
    def of(cls, labels: Iterable[str | None], levels: Iterable[str] | None = None) -> Self:
        """Encode a short list of labels.

        Args:
            labels: One for each row, with None for unknown.
            levels: Every label that may occur. Default: those found, in order of appearance.

        Returns:
            The column.
        """
        labels = list(labels)
        names = tuple(levels or dict.fromkeys(label for label in labels if label is not None))
        code = {None: -1} | {name: index for index, name in enumerate(names)}
        return cls(np.array([code[label] for label in labels], dtype=np.int32), names)

    @classmethod
    def first_of(cls, masks: Mapping[str, BoolArray], size: int) -> Self:
        """Label each row with the first mask that holds for it.

        Args:
            masks: A boolean array for each label, in order of precedence.
            size: The number of rows.

        Returns:
            The column, which is unknown where no mask holds.
        """
        codes = np.full(size, -1, dtype=np.int32)
        for code, mask in reversed(list(enumerate(masks.values()))):
            codes[mask] = code
        return cls(codes, tuple(masks))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Rows) -> "Categories":
        return Categories(self.codes[rows], self.levels)

    def spread(self, rows: Rows | slice, size: int) -> "Categories":
        """Place these labels in a longer column.

        Args:
            rows: Where they go.
            size: The length of that column.

        Returns:
            The longer column, which is unknown on its other rows.
        """
        codes = np.full(size, -1, dtype=self.codes.dtype)
        codes[rows] = self.codes
        return Categories(codes, self.levels)

    def labels(self, unknown: str = "") -> NDArray[np.object_]:
        """Decode the column.

        Args:
            unknown: The text for an unknown row.

        Returns:
            An array of strings.
        """
        return np.array([*self.levels, unknown], dtype=object)[self.codes]

    def lookup(self, per_level: Iterable[float], unknown: float = np.nan) -> FloatArray:
        """Give each row the number that belongs to its level.

        Args:
            per_level: One number for each of `levels`.
            unknown: The number for an unknown row.

        Returns:
            An array of floats.
        """
        return np.array([*per_level, unknown], dtype=np.float64)[self.codes]

    def counts(self) -> dict[str, int]:
        """Count the rows at each level.

        Returns:
            The count of each level that occurs. Unknown rows are not counted.
        """
        tally = np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]
        return {level: int(count) for level, count in zip(self.levels, tally, strict=True) if count}

    def otherwise(self, fallback: "Categories") -> "Categories":
        """Fill the unknown rows from another column.

        Args:
            fallback: A column of the same length.

        Returns:
            A column with the levels of both.
        """
        levels = tuple(dict.fromkeys(self.levels + fallback.levels))
        code = {level: index for index, level in enumerate(levels)}
        recoded = np.array([*(code[level] for level in fallback.levels), -1], dtype=np.int32)
        return Categories(np.where(self.codes >= 0, self.codes, recoded[fallback.codes]), levels)


# Numbers are floats with NaN for unknown; yes and no are 1 and 0.
Column: TypeAlias = FloatArray | Categories


def is_unknown(column: Column) -> BoolArray:
    return column.codes < 0 if isinstance(column, Categories) else np.isnan(column)
