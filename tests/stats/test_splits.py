import numpy as np
import pytest

from riskbench import InputError
from riskbench.stats.splits import Split


def test_a_cluster_stays_in_one_fold_and_folds_are_even():
    sets = np.array(Split(folds=5).held_out_sets(np.zeros(200, bool), np.repeat(np.arange(50) * 3, 4), 1))
    assert (sets.reshape(5, 50, 4) == sets[:, ::4, None]).all()
    assert sets.sum(axis=1).tolist() == [40] * 5
    assert (sets.sum(axis=0) == 1).all()


def test_the_seed_alone_decides_the_split():
    (first,), (again,), (other,) = (
        Split(training=0.8).held_out_sets(np.zeros(100, bool), None, seed) for seed in (1, 1, 2)
    )
    assert first.sum() == 20
    assert (first == again).all()
    assert (first != other).any()


def test_each_stratum_shares_out_its_events_from_whichever_row_of_a_cluster():
    rows = np.arange(400)
    event, strata = rows % 20 == 1, rows // 200
    for held_out in Split(folds=5).held_out_sets(event, rows // 2, 3, strata):
        assert np.bincount(strata[event & held_out]).tolist() == [2, 2]


def test_too_few_clusters_are_refused():
    with pytest.raises(InputError, match="5 folds need at least 5"):
        Split(folds=5).held_out_sets(np.zeros(3, bool), np.array([1, 1, 2]), 1)
