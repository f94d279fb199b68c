import hashlib
import pickle

import numpy as np

from tests.data.building import COUNT, listed, load


def test_a_part_of_a_cohort_keeps_its_columns_in_step_and_pickles():
    cohort = load({"id": list("abcd"), "x": [1, 2, 3, 4]}, {"x": COUNT}, include={"a": "x > 1"})
    part = pickle.loads(pickle.dumps(cohort[np.array([2, 0])]))
    assert (part.ids().tolist(), listed(part.datasets["m"].columns["x"])) == (["d", "b"], [4, 2])
    assert listed(part.categories("id")) == ["d", "b"]


def test_the_hash_is_that_of_the_file_or_follows_the_values(tmp_path):
    (path := tmp_path / "a.csv").write_text("age\n50\n")
    assert load(path).sha256() == hashlib.sha256(path.read_bytes()).hexdigest()
    assert load({"x": [1]}).sha256() == load({"x": [1]}).sha256() != load({"x": [2]}).sha256()
