"""Files that were once misread or refused, with their right answers."""

import pytest

import riskbench
from riskbench.data.sources import read_table
from tests.data.building import error, listed, load, settings
from tests.reference.folder import REFERENCE, needs_reference

pytestmark = needs_reference
FAULTS = REFERENCE / "faults"


def estimate(study, data=None):
    (value,) = riskbench.evaluate(FAULTS / study, data and FAULTS / data).table["estimate"]
    return value


@pytest.mark.parametrize("name", ["blank.tsv", "default.txt", "plain.tsv"])
def test_rs_row_names(name):
    assert estimate("r-row-names/s.yaml", f"r-row-names/{name}") == 1


@pytest.mark.parametrize(("name", "rows"), [("ukb", 5), ("rownames", 5), ("horizons", 4)])
def test_line_1_is_the_header(name, rows):
    assert load(FAULTS / f"header-line/{name}.csv").size == rows


def test_statas_months():
    assert estimate("stata-months/first.yaml") == estimate("stata-months/same.yaml")


@pytest.mark.parametrize(
    "name", ["sas_DTDATE9.xpt", "sas_MONYY7.xpt", "sas_highdate.xpt", "spss_MOYR8.sav", "td_mask.dta"]
)
def test_display_formats(name):
    assert estimate(f"date-formats/{name}.yaml") == pytest.approx(0.1339, abs=5e-5)


def test_two_data_sets():
    assert "COHORT, LAB" in error(path := FAULTS / "two-data-sets/two.xpt")
    assert load(path, read={"dataset": "COHORT"}).size == 10


def test_a_hidden_sheet():
    assert listed(load(FAULTS / "hidden-sheet/c.xlsx").column("age")) == [60, 65]


@pytest.mark.parametrize("name", ["body", "header"])
def test_merged_cells(name):
    folder = FAULTS / "merged-cells"
    risks = riskbench.predict("gail", folder / f"{name}.xlsx", mapping=folder / "map.yaml")["risk_5"]
    assert risks.tolist() == pytest.approx([0.0088] * 3, abs=5e-5)


def test_half_converted_dates():
    half, true = (FAULTS / f"half-converted-dates/{name}.xlsx" for name in ("half", "true"))
    outcome = {"dates": {"entry": "entry", "event": "dx", "censored": "last"}}
    assert "swapped day and month" in error(half, outcome=outcome)
    mended = load(half, outcome=outcome, read={"swapped_dates": ["entry", "dx", "last"]})
    assert mended.outcome.time.tolist() == load(true, outcome=outcome).outcome.time.tolist()


def test_an_infinite_onset():
    assert estimate("infinite-onset/b.yaml") == pytest.approx(0.25)


def test_rs_spelling_of_an_id():
    [row] = riskbench.evaluate(FAULTS / "ids/s.yaml").table.itertuples()
    assert (row.estimate, row.n) == (0.5, 4)


def test_redcap_events(tmp_path):
    study = (FAULTS / "redcap-events/a.yaml").read_text().replace("status: case", "status: later_case")
    join = 'join: {where: redcap_event_name == "followup_arm_1", prefix: later_}'
    (path := tmp_path / "study.yaml").write_text(f"{study}\n{join}")
    [row] = riskbench.evaluate(path, FAULTS / "redcap-events/c.csv").table.itertuples()
    assert (row.estimate, row.n, row.events) == (1, 4, 2)


def test_sas_text_and_value_labels():
    assert load(FAULTS / "sas-text/cp1252.xpt").size == 10
    cohort = load(FAULTS / "sas-text/hadley.sas7bdat")
    assert cohort.categories("workshop").counts() == {"R": 4, "SAS": 4}
    assert cohort.categories("gender").levels == ("Female", "Male")


def test_a_quoted_cell():
    frame = read_table([FAULTS / "quoted-cell/q.csv"], settings()).frame
    assert frame["label"].tolist() == ['scar, "radial"', "no ADH, "]


def test_a_code_for_an_unknown_parent():
    risks = riskbench.predict("boadicea", FAULTS / "ids/p.csv", mapping=FAULTS / "ids/map.yaml")
    assert risks["risk_5"].item() == pytest.approx(0.0269, abs=5e-5)


def test_surgeries_on_the_first_line_of_a_canrisk_file():
    assert "mastectomy" in riskbench.predict("boadicea", FAULTS / "surgery-header/mast.canrisk")["reason"][0]


def test_one_recorded_parent():
    [row] = riskbench.predict("boadicea", FAULTS / "one-parent/one.canrisk").itertuples()
    assert 0 < row.risk_5 < 1
    assert "placeholder" in row.note
