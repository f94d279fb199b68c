import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import riskbench

BMI = "C(bmi, levels=['<25', '>=25'])"
HRT = "C(hrt, levels=[0, 1])"
LOGS = {"fh": 0.5, f"{BMI}[T.>=25]": 0.2, f"{HRT}[T.1]": 0.1, f"{HRT}[T.1]:{BMI}[T.>=25]": -0.4}
FILES = {
    "formula": f"fh +\n{HRT} * {BMI}",
    "log-odds-ratios": json.dumps(LOGS),
    "reference": "id,fh,bmi,hrt,w\n1,0,<25,0.0,3\n2,1,>=25,1.0,1\n",
    "incidence": "age,rate\n50,0.01\n51,0.02\n52,\n",
}
SNPS = "snp_name,snp_odds_ratio,snp_freq\nrs1,1.5,0.2\n"


@pytest.fixture
def run(cli):
    def run(*more, exit_code=0, **changes):
        files = FILES | {name.replace("_", "-"): text for name, text in changes.items()}
        arguments = ["import", "icare", "--outcome", "x", "--out", "m.yaml", *more]
        for name, text in files.items():
            if text is not None:
                Path(f"{name}.txt").write_text(text)
                arguments += [f"--{name}", f"{name}.txt"]
        return cli(*arguments, exit_code=exit_code)

    return run


def first_year(**women):
    return riskbench.predict("m.yaml", pd.DataFrame({"age": 50} | women), 1)["risk_1"]


def test_the_spec_predicts_as_the_files_say_and_passes_check(run, cli):
    assert "no rate on 1 row" in run("--weight", "w")
    found = first_year(fh=[0, 1, 0, 1], bmi=["<25", "<25", ">=25", None], hrt=[0, 1, 1, 1])
    assert_allclose(found, 0.01 * np.exp([0, 0.6, -0.1, 0.4]) / (0.75 + 0.25 * np.exp(0.4)))
    assert "passed" in cli("check", "m.yaml", "--quick")


def test_a_banded_rate_is_divided_by_its_width_and_the_user_is_told(run):
    assert "divided by the width" in run(incidence="start_age,end_age,rate\n50,55,0.05\n")
    assert_allclose(first_year(fh=[None], bmi=None, hrt=None), 0.01)


def test_snps_take_over_part_of_the_family_history(run):
    run("--family-history", "fh", snps=SNPS)
    plain, carrier, history = first_year(fh=[0, 0, 1], bmi="<25", hrt=0, rs1=[0, 2, 0])
    assert_allclose([carrier / plain, history / plain], [2.25, np.exp(0.5 - np.log(1.5) ** 2 * 0.16)])


def test_a_model_of_snps_alone(run):
    run(snps=SNPS, formula=None, log_odds_ratios=None, reference=None)
    assert_allclose(first_year(rs1=[0, None]), [0.01 / 1.1**2, 0.01], rtol=0.005)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"formula": "fh + np.log(bmi)"}, "formula.txt: found '.log(bmi)' on line 1"),
        ({"formula": f"fh + {HRT} + {BMI}"}, "there is no term bmi:hrt"),
        ({"formula": FILES["formula"] + " + height"}, "there is no coefficient for height"),
        ({"log_odds_ratios": "[1]"}, "expected an object"),
        ({"log_odds_ratios": '{"fh": "1"}'}, "fh: expected a number"),
        ({"log_odds_ratios": '{"fh": 1, "fh": 2}'}, "given twice"),
        ({"log_odds_ratios": json.dumps(LOGS | {f"{HRT}[T.0]": 1})}, "hrt has no column for '0'"),
        ({"reference": "fh,bmi,hrt\n0,<25,0\n1,thin,0\n"}, "reference.txt, line 3: in the column bmi"),
        ({"reference": None}, "together"),
        ({"incidence": "age,rate\n50,200\n"}, "above 1 a year"),
        ({"snps": SNPS.replace("0.2", "20")}, "snps.txt, line 2: expected an odds ratio"),
    ],
)
def test_faulty_files_are_named_and_nothing_is_written(run, changes, message):
    assert message in run(exit_code=1, **changes)
    assert not list(Path().glob("m*"))
