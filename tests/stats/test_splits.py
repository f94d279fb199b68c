import numpy as np
import pytest

from riskbench import InputError
from riskbench.stats.splits import fold_numbers, training_rows


def test_a_cluster_stays_in_one_fold_and_folds_are_even():
    clusters = np.repeat(np.arange(50) * 3, 4)
    folds = fold_numbers(clusters, 200, 5, seed=1)
    assert (folds.reshape(50, 4) == folds[::4, None]).all()
    assert list(np.bincount(folds)) == [40] * 5


def test_the_seed_alone_decides_the_split():
    first, again, other = (training_rows(None, 100, 0.8, seed) for seed in (1, 1, 2))
    assert first.sum() == 80
    assert (first == again).all()
    assert (first != other).any()


def test_each_balance_group_is_shared_evenly():
    cases = np.arange(100) % 10 == 0
    assert list(np.bincount(fold_numbers(None, 100, 5, 3, cases.astype(int))[cases])) == [2] * 5


def test_too_few_clusters_are_refused():
    with pytest.raises(InputError, match="5 folds need at least 5"):
        fold_numbers(np.array([1, 1, 2]), 3, 5, 1)
