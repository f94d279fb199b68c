"""The tidy tables behind the figures. They hold aggregates only.

`subgroup` is empty for everyone and otherwise `column=level`. `n` and `events` are unweighted counts,
and every share and risk is weighted. A curve that is undefined, or does not suit a model's kind, has no
rows; every table is always there, with the columns of `COLUMNS`. Unless `suppress_below` is 0, groups, bins
and points are merged until each step holds several events.

calibration
    One row per risk group, numbered from 1, that holds the risks from `risk_from` to below `risk_to`.
    `lower` and `upper` bound `observed`; all three are NaN if nobody in the group reaches the horizon.
    `expected_lower` and `expected_upper` bound the mean risk.
smooth_calibration
    The spline behind the ICI, for everyone, between the 0.5% and 99.5% quantiles of risk.
risk_distribution
    A histogram whose bins, equal until some are merged, are shared by all models of risk;
    a score has bins of its own. The last
    bin also holds the few values above it. `share` is of all people, `share_events` of those with the
    event and `share_nonevents` of those without.
roc
    From (0, 0) to (1, 1). `threshold` is NaN except on the points of the study's thresholds, which a
    curve ranked within strata does not have.
decision
    Net benefit for everyone. `strategy` is `model`, or `treat all` or `treat none` with no `model`.
reclassification
    Every cell of the reference's categories against the model's, which are numbered from 0 and named
    by the labels. `people`, `estimated_events` and `estimated_nonevents` are weighted, the last two
    estimated from the cell's own follow-up, as is the risk `observed`.
cumulative_incidence
    Observed risk at even steps of `time` (years) up to the horizon. `at_risk` is an unweighted count.
"""

from itertools import pairwise
from typing import Self

from attrs import frozen

MOST_GROUPS = 200

COLUMNS = {
    name: columns.split()
    for name, columns in {
        "calibration": "model horizon subgroup group risk_from risk_to n events "
        "expected expected_lower expected_upper observed lower upper",
        "smooth_calibration": "model horizon subgroup risk observed lower upper",
        "risk_distribution": "model horizon subgroup risk_from risk_to n share share_events share_nonevents",
        "roc": "model horizon subgroup threshold false_positive_rate sensitivity",
        "decision": "model horizon subgroup strategy threshold net_benefit",
        "reclassification": "model reference horizon subgroup reference_category model_category "
        "reference_label model_label n events people estimated_events estimated_nonevents observed",
        "cumulative_incidence": "horizon subgroup time incidence at_risk",
    }.items()
}

# What was done to the other tables so that they give nobody away.
WITHHELD, WITHHELD_COLUMNS = "withheld", ["table", "what", "count"]


@frozen(kw_only=True)
class RiskGroups:
    """The study key `calibration_groups`. Default: ten groups of equal size."""

    quantiles: int | None = None
    """This many groups of equal size."""
    width: float | None = None
    """Or groups that each span this much risk."""
    cuts: tuple[float, ...] = ()
    """Or the lower limits of every group but the first."""

    @classmethod
    def from_text(cls, text: str) -> Self:
        if not text.isdecimal():
            raise ValueError(f"found {text[:60]!r}, expected a number of groups, or `width` or `cuts`")
        return cls(quantiles=int(text))

    def __attrs_post_init__(self) -> None:
        if (self.quantiles is not None) + (self.width is not None) + bool(self.cuts) > 1:
            raise ValueError("give only one of `quantiles`, `width` and `cuts`")
        if self.quantiles is not None and not 2 <= self.quantiles <= MOST_GROUPS:
            raise ValueError(f"found {self.quantiles} quantiles, expected 2 to {MOST_GROUPS}")
        if self.width is not None and not 1 / MOST_GROUPS <= self.width < 1:
            raise ValueError(f"found the width {self.width:g}, expected a fraction from {1 / MOST_GROUPS:g}")
        if len(self.cuts) >= MOST_GROUPS or any(low >= high for low, high in pairwise((0, *self.cuts, 1))):
            raise ValueError(f"expected fewer than {MOST_GROUPS} cuts, rising between 0 and 1 (0.03 for 3%)")
