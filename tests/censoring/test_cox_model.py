from dataclasses import replace

import numpy as np
import pandas as pd

import riskbench
from benchmarks.designs import CENSORING
from riskbench.censoring.strata import Strata

INDEPENDENT, DEPENDENT = CENSORING["Nobody in particular"], CENSORING["People at high risk"]


def table(design, cohort, **keys):
    return riskbench.evaluate(design.study(**{"metrics": ["observed", "auc"]} | keys), cohort).table


def test_without_dependence_the_results_are_the_plain_ones():
    cohort = INDEPENDENT.draw(3000, 1)
    pd.testing.assert_frame_equal(table(INDEPENDENT, cohort), table(INDEPENDENT, cohort, censoring_strata=[]))


def test_with_dependence_the_plain_figure_stands_beside_the_adjusted_one():
    cohort = DEPENDENT.draw(3000, 1)
    plain = table(DEPENDENT, cohort, censoring_strata=[]).estimate[0]
    results = riskbench.evaluate(DEPENDENT.study(metrics=["observed"]), cohort)
    assert results.table.estimate[0] > plain
    assert results.table.note[0].endswith(f"plain Kaplan-Meier gives {plain:.4g}")
    assert "(IPCW)" in results.headlines[0]
    assert f"plain Kaplan-Meier estimate is {100 * plain:.3g}%" in results.headlines[0]


def test_ties_and_sampling_weights_are_not_taken_for_dependence():
    design, rng, adjusted = replace(INDEPENDENT, competing=True, hazard=0.05), np.random.default_rng(1), 0
    for seed in range(40):
        cohort = design.draw(4000, seed).sort_values("b")
        lost = rng.geometric(0.1, len(cohort))
        years = np.ceil(cohort.true_time)
        cohort = cohort.assign(time=np.minimum(years, lost), status=cohort.true_status * (years <= lost))
        cohort["weight"] = np.where(cohort.status == 1, 1, 5 * (rng.random(len(cohort)) < 0.2))
        adjusted += bool(table(design, cohort, weight="weight", metrics=["observed"]).note[0])
    assert adjusted <= 2


def test_row_order_changes_nothing_in_groups():
    cohort = DEPENDENT.draw(3000, 1).round({"age": 0, "a": 2, "b": 2, "time": 1})
    pd.testing.assert_frame_equal(table(DEPENDENT, cohort), table(DEPENDENT, cohort[::-1]))


def test_many_similar_models_and_odd_predictions_do_not_hide_dependence():
    cohort, rng = DEPENDENT.draw(600, 1), np.random.default_rng(1)
    columns = {f"m{number}": cohort.b * rng.lognormal(0, 0.05, 600) for number in range(30)}
    columns |= {"copy": cohort.b, "flat": 0.05, "zeros": cohort.b.mask(np.arange(600) < 3, 0)}
    models = {name: {"column": name} for name in columns}
    cohort = cohort.assign(**columns, age=cohort.age.mask(np.arange(600) % 7 == 0))
    assert "adjusted" in table(DEPENDENT, cohort, models=models, metrics=["observed"]).note[0]


def test_a_subgroup_has_a_censoring_model_of_its_own():
    cohort = pd.concat([DEPENDENT.draw(2000, 1).assign(arm="x"), INDEPENDENT.draw(2000, 1).assign(arm="y")])
    both = table(DEPENDENT, cohort, subgroups=["arm"], cuts=[0.05], metrics=["standard"])
    for arm, part in cohort.groupby("arm"):
        rows = both[both.subgroup == f"arm={arm}"].assign(subgroup="").reset_index(drop=True)
        pd.testing.assert_frame_equal(rows, table(DEPENDENT, part, cuts=[0.05], metrics=["standard"]))
        assert ("adjusted" in rows.note[0]) == (arm == "x")


def test_groups_join_their_neighbours_until_twenty_reach_the_horizon():
    reaching = [0, 12, 9, 20, 25, 19]
    codes = np.repeat(np.arange(6), 30)
    reached = np.tile(np.arange(30), 6) < np.repeat(reaching, 30)
    merged = Strata(codes, ordered=True).merged(np.ones(180), ~reached, reached)
    assert list(merged[::30]) == [0, 0, 0, 3, 4, 4]
