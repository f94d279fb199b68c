"""The strata within which censoring is estimated, merged until each is followed to the horizon."""

from typing import Self

import numpy as np
from attrs import evolve, frozen

from riskbench.columns import BoolArray, Categories, FloatArray, IntArray

BAND_YEARS = 5
OLDEST = 120
BANDS = OLDEST // BAND_YEARS + 2
# Below this share of everyone's rate of reaching the horizon, a band's few controls would carry huge weights.
LEAST_REACH = 0.02


@frozen(eq=False)
class Strata:
    codes: IntArray
    """From 0, which stands for unknown."""
    by_age: bool = False

    @classmethod
    def of_levels(cls, levels: Categories) -> Self:
        return cls(levels.codes + 1)

    @classmethod
    def of_ages(cls, age: FloatArray, reentry: BoolArray | None = None) -> Self:
        """Later entries have bands of their own, numbered on from those of first entries."""
        bands = np.fmax(np.clip(age, 0, OLDEST) / BAND_YEARS + 1, 0).astype(np.int16)
        if reentry is not None:
            bands[reentry & (bands > 0)] += BANDS
        return cls(bands, by_age=True)

    def __getitem__(self, rows: IntArray) -> Self:
        return evolve(self, codes=self.codes[rows])

    def merged(self, weight: FloatArray, censored: BoolArray, reached: BoolArray) -> IntArray:
        """Each row's stratum, after those short of people who reach the horizon have joined another.

        An age band joins the nearest, and any other stratum joins the one that most people complete.
        """
        tally = np.bincount(3 * self.codes + censored + reached + reached, weight, 3 * self.codes.max() + 3)
        _, lost, kept = tally.reshape(-1, 3).T
        if not kept.any():
            return np.zeros_like(self.codes)
        least = LEAST_REACH * kept.sum() / (kept.sum() + lost.sum()) if self.by_age else 0
        sound = kept > least * (kept + lost)
        if not (short := ~sound & (lost > 0)).any():
            return self.codes
        hosts = np.arange(len(kept), dtype=self.codes.dtype)
        bands = hosts[1:][sound[1:]]
        for code in np.flatnonzero(short):
            if self.by_age and code and len(bands):
                apart = np.abs(bands % BANDS - code % BANDS) + BANDS * (bands // BANDS != code // BANDS)
                hosts[code] = bands[np.argmin(apart)]
            else:
                hosts[code] = np.argmax(kept * sound)
        return hosts[self.codes]
