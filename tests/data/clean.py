"""One small cohort, which every form of a file must give."""

import pandas as pd

from tests.data.building import AGE, MHT, TIMES, listed, load

CLEAN = """id,age,mht,time,status,risk,town
007,50,none,1.5,1,0.03,Malmö
008,61.5,other,5,0,,Genève
010,,estrogen,2.25,2,0.125,Malmö
"""


NEEDS = {"age": AGE, "mht": MHT}


FRAME = pd.DataFrame(
    {
        "id": ["007", "008", "010"],
        "age": [50, 61.5, None],
        "mht": ["none", "other", "estrogen"],
        "time": [1.5, 5, 2.25],
        "status": [1, 0, 2],
        "risk": [0.03, None, 0.125],
        "town": ["Malmö", "Genève", "Malmö"],
    }
)


def assert_clean(data, **keys):
    cohort = load(data, NEEDS, id="id", outcome=TIMES, risks={"risk": "fraction"}, **keys)
    assert cohort.ids().tolist() == ["007", "008", "010"]
    assert listed(cohort.column("age")) == [50, 61.5, None]
    assert listed(cohort.column("mht")) == ["none", "other", "estrogen"]
    assert listed(cohort.column("risk")) == [0.03, None, 0.125]
    assert listed(cohort.column("town")) == ["Malmö", "Genève", "Malmö"]
    assert cohort.outcome.time.tolist() == [1.5, 5, 2.25]
    assert cohort.outcome.status.tolist() == [1, 0, 2]
    return cohort


HEADER, *ROWS = CLEAN.splitlines(keepends=True)
