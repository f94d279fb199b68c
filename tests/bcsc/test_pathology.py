import pytest

from riskbench_bcsc.pathology import GRADES, Grader


@pytest.mark.parametrize(
    ("report", "grade"),
    [
        ("Fibroadenomas", "nonproliferative"),
        ("Complex fibroadenoma", "proliferative"),
        ("non-sclerosing adenosis", "nonproliferative"),
        ("Sclerosing adenosis", "proliferative"),
        ("Non-proliferative", "nonproliferative"),
        ("Proliferative without atypia", "proliferative"),
        ("proliferative with atypia", "atypia"),
        ("UDH without atypia, cyst", "proliferative"),
        ("Left breast: cysts; no ADH or LCIS", "nonproliferative"),
        ("papilloma (negative for atypia); ALH", "atypia"),
        ("cyst + ADH / lobular carcinoma in-situ", "lcis"),
    ],
)
def test_the_worst_finding_that_is_not_denied_wins(report, grade):
    assert GRADES[Grader({}).grade(report)] == grade


@pytest.mark.parametrize(
    "report",
    [
        *("radial scar", "benign", "adenosis", "ADH; ductal carcinoma in situ", "flat epithelial atypia"),
        *("cyst with atypia", "possible ADH", "ADH?", "not ADH", "cyst; no ADH, ALH", "no atypia", "ADH: no"),
    ],
)
def test_other_wording_is_never_guessed(report):
    assert Grader({}).grade(report) is None


def test_a_site_adds_its_own_terms():
    grader = Grader({"Radial scar": "proliferative", "see notes (scanned)": "unknown"})
    assert GRADES[grader.grade("cyst; radial scar")] == "proliferative"
    assert GRADES[grader.grade("See notes (scanned)")] == "unknown"
