from tests.metrics.cohorts import PENCIL, analysed


def test_the_standard_set_follows_the_outcome_and_the_study():
    def names(cohort, **plan):
        return set(analysed(cohort, **plan).metrics)

    binary = PENCIL[["status", "risk_a"]].replace({"status": {2: 0}})
    calibration = {"eo_ratio", "calibration_intercept", "calibration_slope", "ici", "e50", "e90"}
    always = calibration | {"observed", "expected", "auc", "brier", "ipa"}
    assert names(binary) == always
    assert names(binary.assign(time=PENCIL.time)) == always | {"c_harrell", "c_uno"}
    assert names(PENCIL) == always | {"c_wolbers", "nri_continuous", "idi"}
    assert names(PENCIL, thresholds=(0.3,)) - names(PENCIL) == {
        "net_benefit",
        "sensitivity",
        "specificity",
        "ppv",
        "npv",
    }
    assert names(binary, metrics=["standard", "dispersion", "auc"]) == always | {"dispersion"}
