import hashlib

import yaml

import riskbench
from riskbench.spec.loading import load_spec
from tests.report.cohorts import TEN, ten


def test_provenance_has_hashes_and_no_paths(tmp_path):
    TEN.to_csv(tmp_path / "ten.csv", index=False)
    unknown = ["race", "density", "biopsies", "biopsy_result", "relatives_breast"]
    study = ten(
        data="ten.csv", models={"bcsc": "bcsc-bbd"}, unknown=unknown[1:], inputs={"race": {"value": "white"}}
    )
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
    table = riskbench.evaluate(tmp_path / "study.yaml").tables["provenance"]
    values = dict(zip(table["name"], table["value"], strict=True))
    for path in (tmp_path / "ten.csv", tmp_path / "study.yaml", *load_spec("bcsc-bbd").files()):
        assert values[path.name] == hashlib.sha256(path.read_bytes()).hexdigest()
    assert "/" not in table.to_csv()


def test_provenance_says_what_was_inferred_about_the_file(tmp_path):
    (tmp_path / "d.csv").write_text("Exported today\n\nrisk;y\n0,1;0\n0,7;1\n0,4;0\n")
    outcome = {"status": "y", "event": [1], "censored": [0]}
    results = riskbench.evaluate(
        {"outcome": outcome, "models": {"m": {"column": "risk"}}}, tmp_path / "d.csv"
    )
    found = results.tables["provenance"].query("item == 'inferred from d.csv'").set_index("name")["value"]
    assert (found["header_line"], found["decimal"]) == ("3", "comma")


def test_a_variation_that_reads_only_some_of_the_files_has_its_own_hash(tmp_path):
    files = [tmp_path / "first.csv", tmp_path / "second.csv"]
    TEN.to_csv(files[0], index=False)
    TEN.assign(id=[f"other {number}" for number in range(10)]).to_csv(files[1], index=False)
    variations = {"first": {"data": str(files[0]), "seed": 2}}
    table = riskbench.evaluate(ten(data=list(map(str, files)), variations=variations)).tables["provenance"]
    hashes = table.query("item == 'data SHA-256'").set_index("name")["value"]
    assert list(hashes.index) == ["2 files", "first.csv"]
    assert hashes["first.csv"] == hashlib.sha256(files[0].read_bytes()).hexdigest()
    assert list(table.query("item == 'seed'")["value"]) == ["1"]
