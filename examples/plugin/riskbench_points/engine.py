"""An engine for clinical scores: points for each condition met, and a yearly rate for each total."""

from collections.abc import Mapping

import numpy as np
from attrs import frozen

from riskbench import Categories, Computed, Expression, Model, Sourced


@frozen(kw_only=True)
class Item:
    when: Expression
    points: int


@frozen(kw_only=True)
class Score(Sourced):
    items: Mapping[str, Item]
    rate_per_1000: Mapping[int, float]


class PointsModel(Model[Score]):
    engine = "points"
    numbers_type = Score

    def compute(self, data, horizons, kind):
        total = sum(
            item.points * item.when.numbers(data.columns, len(data)) for item in self.numbers.items.values()
        )
        rate = np.full(len(data), np.nan)
        for points, per_1000 in self.numbers.rate_per_1000.items():
            rate[total == points] = per_1000 / 1000
        risks = np.array([-np.expm1(-rate * years) for years in horizons])
        return Computed(risks, Categories.first_of({"the total has no rate": np.isnan(rate)}, len(data)))
