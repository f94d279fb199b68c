from pathlib import Path

import pytest

TABLE = """family,id,father,mother,sex,born,age,cancer,onset,target
../up,=1+1,,,M,1940,70.5,0,,0
../up,m m,,,F,,68,1,,0
../up,ann,=1+1,m m,F,1970,40,0,,1
../up,bea,=1+1,m m,F,1972,38,,,0
../up,cat,=1+1,m m,,1974,36,0,,0
"""

MAP = "prepare: {pedigrees: {columns: {cancers: {breast: {status: cancer, age: onset}}}}}"


@pytest.fixture
def table(cli):
    Path("table.csv").write_text(TABLE)
    Path("map.yaml").write_text(MAP)
    return ["table.csv", "--map", "map.yaml"]
