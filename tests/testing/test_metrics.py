import itertools

import numpy as np
import pytest

from riskbench import Metric, Statistic, registry
from riskbench.testing import ConformanceError, check_metric


def squared_error(sample):
    return (sample.event - sample.risk) ** 2


def metric(compute, **keys):
    return Metric(name="mine", label="Mine", compute=compute, outcomes=("competing",), **keys)


@pytest.mark.parametrize("name", registry.metrics())
def test_every_built_in_passes(name):
    check_metric(name)


def test_a_metric_of_one_line_passes():
    check_metric(metric(lambda sample: sample.mean(abs(sample.event - sample.risk)), range=(0, 1)))


def censoring_taken_as_known(sample):
    found = sample.mean(squared_error(sample))
    share = sample.ipcw_weight / sample.weight.sum()
    return Statistic(found.estimate, share * (squared_error(sample) - found.estimate))


def sorts_in_place(sample):
    sample.risk.sort()
    return Statistic(0.5)


calls = itertools.count()
BROKEN = [
    ("influence_is_the_derivative", metric(censoring_taken_as_known)),
    ("influence_is_the_derivative", metric(lambda sample: Statistic(0.5, np.zeros(3)))),
    ("treats_weights_as_repeats", metric(lambda sample: Statistic(sample.risk.mean()))),
    ("ignores_row_order", metric(lambda sample: Statistic(sample.risk[-1]))),
    ("stays_in_range", metric(lambda sample: 100 * sample.mean(squared_error(sample)), range=(0, 1))),
    ("leaves_inputs_untouched", metric(sorts_in_place)),
    ("leaves_inputs_untouched", metric(lambda sample: Statistic(next(calls)))),
    ("is_defined_or_says_why", metric(lambda sample: Statistic(sample.risk[sample.event].max()))),
]


@pytest.mark.parametrize(("check", "broken"), BROKEN)
def test_each_check_catches_its_fault(check, broken):
    with pytest.raises(ConformanceError) as caught:
        check_metric(broken)
    assert check in caught.value.failures


def test_declared_exceptions_are_honoured():
    check_metric(metric(censoring_taken_as_known, jackknife_exception="censoring is taken as known"))
    check_metric(metric(lambda sample: Statistic(sample.risk.mean()), accepts_weights=False))
