import pytest

import riskbench
from tests.report.cohorts import cohort, study


@pytest.fixture(scope="module")
def data():
    """One site has a lone member, and one has 300 people and 2 events."""
    data = cohort(1500, sites=("north", "south"), shares=(0.6, 0.4)).assign(row=range(1500))
    event = (data["status"] == 1) & (data["time"] < 5)
    data.loc[[*data.index[event][:2], *data.index[data["status"] != 1][:298]], "site"] = "quiet"
    data.loc[data.index[event][2], "site"] = "lonely"
    return data


@pytest.fixture(scope="module")
def pair(data):
    """One study with nothing hidden, and by default."""
    settings = study(
        subgroups=["site"],
        inputs={"site": {"codes": {name: name for name in data["site"].unique()}}},
        cuts=[0.1, 0.2, 0.4],
        variations={
            "two fewer": {"include": {"later rows": "row > 1"}},
            "half": {"include": {"later rows": "row > 749"}},
        },
    )
    return [riskbench.evaluate(settings | keys, data) for keys in ({"suppress_below": 0}, {})]
