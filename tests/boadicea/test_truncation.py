"""Two accounts of the same families that agree up to entry must give the same predictions."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal, assert_equal
from pandas.testing import assert_frame_equal

import riskbench
from tests.boadicea.files import SISTER, frame, lines, text
from tests.boadicea.study.test_preparation import OUTCOME, cohort, saved

ENTRY = np.datetime64("2000-03-01")
FAMILIES = 60
# Each person's father, mother, sex, and age at entry. The last is born later.
SHAPE = {
    "gran": ("", "", "F", 88),
    "grandad": ("", "", "M", 90),
    "mum": ("grandad", "gran", "F", 64),
    "dad": ("", "", "M", 66),
    "ann": ("dad", "mum", "F", 38),
    "bea": ("dad", "mum", "F", 41),
    "bob": ("", "", "M", 40),
    "cat": ("bob", "ann", "F", 8),
    "dot": ("bob", "ann", "F", -3),
}
DAY = np.timedelta64(1, "D")
DATES = ("born", "last_seen", "died", "breast", "pancreatic")
DERIVED = ("age", "prior_breast_cancer", "relatives_breast", "second_degree_breast", "family_imputed")


def account(future_seed, in_years):
    past, future = np.random.default_rng(0), np.random.default_rng(future_seed)
    rows = [(family, name, *person) for family in range(FAMILIES) for name, person in SHAPE.items()]
    people = pd.DataFrame(rows, columns=["family", "id", "father", "mother", "sex", "years"])
    size, never = len(people), np.datetime64("NaT", "D")
    years, ann = people.pop("years").to_numpy(), (people["id"] == "ann").to_numpy()

    def sometimes(rng, share, start, days):
        return np.where(rng.random(size) < share, ENTRY + (start + rng.integers(0, days, size)) * DAY, never)

    born = np.where(years < 0, sometimes(future, 1, 0, 300), sometimes(past, 1, -365 * years, 365))
    ended = np.where(ann | (years < 0), never, sometimes(past, 0.3, -700, 700))
    dead = np.where(np.isnat(ended), future.random(size), past.random(size)) < 0.5
    last = np.where(np.isnat(ended), sometimes(future, 1, 300, 4000), ended)
    dates = {"born": born, "last_seen": last, "died": np.where(dead, last, never)}
    for cancer, share in (("breast", 0.3), ("pancreatic", 0.05)):
        before = np.where(ann | (years < 30), never, sometimes(past, share, -1000, 1000))
        after = np.where(years < 30, never, sometimes(future, 0.4, 0, 300))
        when = np.where(np.isnat(before), after, before)
        dates[cancer] = np.where(when <= last, when, never)
    dates["born"] = np.where((past.random(size) < 0.2) & ~ann & (years > 0), never, born)
    for name, days in dates.items():
        people[name] = pd.to_datetime(days).strftime("%Y" if name in in_years else "%Y-%m-%d")
    return people.assign(target=ann, BRCA1=future.choice(["untested", "direct_negative", "positive"], size))


@pytest.mark.parametrize("in_years", [(), ("born",), DATES])
@pytest.mark.parametrize("imputed", ["affected", "all"])
def test_nothing_after_entry_moves_a_prediction_or_a_column(in_years, imputed):
    cancers = {name: {"date": name} for name in ("breast", "pancreatic")}
    columns = {"cancers": cancers, "tests": {"BRCA1": "BRCA1"}}
    settings = {"columns": columns, "entry": str(ENTRY), "impute": {"people": imputed}}
    risks, supplied = [], []
    for data in (account(1, in_years), account(2, in_years)):
        scored = riskbench.predict("boadicea-2014", data, 10, mapping={"prepare": {"pedigrees": settings}})
        risks.append(scored.drop(columns="note"))
        women = cohort(data, **settings)
        supplied.append([list(women.ids()), *(women.numbers(name) for name in DERIVED)])
    assert risks[0]["risk_10"].notna().sum() == FAMILIES
    assert_frame_equal(*risks, check_exact=True)
    assert_equal(*supplied)


def test_being_followed_past_entry_does_not_decide_what_is_known_of_her(tmp_path):
    futures = [{"age": 30}, {"age": 0}, {"age": 0, "breast": 35}, {"age": 40, "breast": 35}]
    mapping = {"prepare": {"pedigrees": {"entry": 2000}}}
    files = [text(lines(ann=ann, bea=SISTER), header=["##parity=0"]) for ann in futures]
    scored = riskbench.predict("boadicea", saved(tmp_path, "".join(files)), 10, mapping=mapping)
    assert scored["risk_10"].notna().all()
    # Her own term is swapped for that at her age of entry, which can move the last digit.
    assert np.ptp(scored["risk_10"]) < 1e-16


@pytest.mark.parametrize("born", ["1960", "1960-11-20"])
def test_follow_up_runs_from_date_to_date(born):
    csv = "family,id,father,mother,sex,born,last_seen,dx\n"
    csv += f"A,1,,,F,{born},2005-03-01,\nB,1,,,F,{born},2005-03-01,2000-04-01\n"
    columns = {"cancers": {"breast": {"date": "dx"}}}
    women = cohort(frame(csv), OUTCOME, columns=columns, entry=str(ENTRY), follow_up="breast")
    assert_array_equal(women.outcome.time, [5, round(31 / 366, 9)])
