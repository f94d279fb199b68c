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

# What was done to the other tables so that they identify nobody.
WITHHELD, WITHHELD_COLUMNS = "withheld", ["table", "what", "count"]
