"""A metric. It returns one statistic, and the evaluator adds standard errors, differences and subgroups."""

from riskbench import Metric


def discrimination_slope(sample):
    sample.require(events=True, nonevents=True)
    return sample.mean(sample.risk, among=sample.event) - sample.mean(sample.risk, among=~sample.event)


DISCRIMINATION_SLOPE = Metric(
    name="discrimination_slope",
    label="Discrimination slope",
    method="The mean risk of those with the event, less that of those without.",
    range=(-1, 1),
    better="higher",
    compute=discrimination_slope,
)
