import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def women():
    random = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "age": random.integers(40, 75, 400),
            "density": random.choice(list("abcd"), 400),
            "time": random.uniform(0.1, 15, 400),
            "status": random.integers(0, 3, 400),
            "a": random.uniform(0.05, 0.4, 400),
            "b": random.uniform(0.05, 0.4, 400),
        }
    )
