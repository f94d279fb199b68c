from riskbench import fit_model
from tests.fit.cohorts import clinic, regression


def test_every_excluded_row_is_counted():
    data = clinic(300)
    data.loc[:4, "stage"], data.loc[5:7, "marker"], data.loc[8:9, "marker"] = None, 1000, -1
    fit = regression(
        settings={"terms": {"marker": {"of": "log(marker)"}, "stage": {}}},
        spec={"outcome": "relapse", "scope": {"plausible": "marker < 500"}},
    )
    fitted = fit_model(fit, data)
    assert sorted(fitted.tables["rows"].n) == [2, 3, 5, 290, 300]
    assert fitted.spec.fitted.details["rows"] == "290"
