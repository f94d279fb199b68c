"""What a study of pedigrees must not depend on: anything after entry, and any imputing done beforehand."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import yaml
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_equal

import riskbench
from riskbench import DataSettings, InputError
from riskbench.cli import main
from riskbench.config.structure import structure
from riskbench.config.tree import tree_of
from riskbench.data.load import load_cohort
from riskbench_boadicea.pedigree import CANCERS, NOBODY
from riskbench_boadicea.testing import pedigrees

COLUMNS = {"cancers": {name: {"status": name, "age": f"{name}_age"} for name in CANCERS}}
DATED = {"cancers": {name: {"status": name, "age": f"{name}_age", "date": f"{name}_on"} for name in CANCERS}}
ONLY_DATED = {"cancers": {name: {"status": name, "date": f"{name}_on"} for name in CANCERS}}
FOLLOWED = {
    "time": "follow_up_years",
    "status": "follow_up_end",
    "event": "breast",
    "censored": ["death", "last_contact"],
}
SUPPLIED = ("age", "relatives_breast", "second_degree_breast", "ashkenazi_family", "family_imputed")
FAMILIES = pedigrees(imputed=False, max_families=1, max_people=6, genes=())
ENTRIES = st.integers(1950, 1990)
IMPUTED = st.sampled_from(["affected", "all"])


@cache
def model():
    return riskbench.load_model("boadicea-2014")


def cell(number):
    return "" if np.isnan(number) else f"{number:g}"


def rows_of(drawn):
    """With a woman who has no relatives, so that every study has somebody in it."""
    ids, rows = np.append(drawn.ids, ""), []
    for at in range(len(drawn)):
        row = {"key": str(at), "family": "A", "id": ids[at], "sex": "FM"[drawn.sex[at]]}
        row |= {"father": ids[drawn.father[at]], "mother": ids[drawn.mother[at]]}
        row |= {name: cell(getattr(drawn, name)[at]) for name in ("born", "age")}
        row |= {name: str(int(getattr(drawn, name)[at])) for name in ("dead", "ashkenazi", "target")}
        row["twin"] = "" if drawn.twin[at] == NOBODY else f"t{drawn.twin[at]}"
        for name, cancer in drawn.cancers.items():
            row |= {name: ["0", "1", ""][cancer.status[at]], f"{name}_age": cell(cancer.age[at])}
        rows.append(row)
    alone = {"key": "99", "family": "B", "id": "z", "sex": "F", "born": "1930", "age": "75", "target": "1"}
    return [*rows, dict.fromkeys(rows[0], "") | dict.fromkeys(CANCERS, "0") | alone]


def study(data, outcome, **keys):
    whole = {"prepare": {"pedigrees": keys}, "outcome": outcome}
    return load_cohort(structure(tree_of(whole), DataSettings), {"m": model().spec.inputs}, data=data)


def risks(women):
    return model().predict(women.datasets["m"], [5]).values[0]


@st.composite
def later_people(draw, rows, entry):
    """Children born after entry, to anyone and with any faults, and the partners whom only they bring in."""
    family = [row for row in rows if row["family"] == "A"]
    ids, added = [row["id"] for row in family], []

    def record():
        odd = {
            "sex": ["F", "M", "X", ""],
            "age": ["5", "30", "old", "200"],
            "dead": ["0", "1", "maybe"],
            "ashkenazi": ["1", "0", "7"],
            **{name: ["0", "1", "2"] for name in ("breast", "ovarian", "contralateral")},
            "breast_age": ["", "20", "60", "soon"],
        }
        return {"family": "A"} | {name: draw(st.sampled_from(cells)) for name, cells in odd.items()}

    for number in range(draw(st.integers(1, 3))):
        child = record() | {"born": str(entry + draw(st.integers(1, 20)))}
        child["id"] = draw(st.sampled_from([f"c{number}", f"c{number}", "", *ids]))
        child["twin"] = draw(st.sampled_from(["", *(row["twin"] for row in family)]))
        parents = [draw(st.sampled_from([*ids, "", "nobody", child["id"]])) for _ in range(2)]
        if draw(st.booleans()):
            added.append(record() | {"id": f"w{number}", "born": str(entry - draw(st.integers(1, 60)))})
            parents[draw(st.integers(0, 1))] = f"w{number}"
        added.append(child | {"father": parents[0], "mother": parents[1]})
    return added


@given(FAMILIES, ENTRIES, IMPUTED, st.data())
def test_nothing_in_her_family_after_entry_changes_a_risk_or_who_is_analysed(drawn, entry, imputed, data):
    before = rows_of(drawn)
    for row in before[:-1]:
        # A sex may be known only from a child, and an earlier child's father may be unknown.
        row |= {name: data.draw(st.sampled_from([row[name]] * 5 + [""])) for name in ("sex", "father")}
    after, changed = [dict(row) for row in before], set()
    # Relatives who were seen after entry get any cancer at any later age, whether or not they could.
    for row in after[:-1]:
        if row["born"] and row["age"] and float(row["age"]) > (reached := entry - int(row["born"])) > 0:
            name = data.draw(st.sampled_from([None, *CANCERS]))
            if name and row[name] == "0":
                row |= {name: data.draw(st.sampled_from("10")), "dead": data.draw(st.sampled_from("01?"))}
                row[f"{name}_age"] = str(reached + data.draw(st.integers(1, 30)))
                changed.add(float(row["key"]))
    after = data.draw(st.permutations(after + data.draw(later_people(before, entry))))

    found = []
    for rows in (before, after):
        keys = {"columns": COLUMNS, "entry": entry, "follow_up": "breast", "impute": {"people": imputed}}
        women = study(pd.DataFrame(rows).fillna(""), FOLLOWED, **keys)
        table = pd.DataFrame({name: women.numbers(name) for name in ("key", *SUPPLIED)})
        table = table.assign(risk=risks(women), time=women.outcome.time, status=women.outcome.status)
        found.append(table[table["key"].notna() & ~table["key"].isin(changed)].sort_values("key"))
    assert_equal(*(list(table["key"]) for table in found))
    assert_allclose(*(table.to_numpy() for table in found), rtol=1e-9)


@st.composite
def tables(draw):
    """A table and its columns. Ages may be given as dates, and some people have one parent."""
    drawn, columns = draw(FAMILIES), draw(st.sampled_from([COLUMNS, DATED, ONLY_DATED]))
    rows = rows_of(drawn)
    for row in rows:
        row["father"] = (
            draw(st.sampled_from([row["father"]] * 4 + [""])) if not row["twin"] else row["father"]
        )
        if columns is not COLUMNS:
            # The year is kept in the dates of someone whose birth is then lost.
            year = int(row["born"] or draw(st.integers(1860, 1940)))
            day = draw(st.sampled_from(["-01-20", "-07-01", "-12-05"]))
            for name, age in [("last_seen", "age"), *((f"{name}_on", f"{name}_age") for name in CANCERS)]:
                row[name] = row[age] and f"{year + int(row[age])}{day}"
                row[age] = draw(st.sampled_from(["", row[age]]))
            row["born"] = row["born"] and row["born"] + draw(st.sampled_from(["", "-01-10"]))
    frame = pd.DataFrame(rows).assign(entered="1975-06-30")
    return frame.drop(columns="age") if columns is ONLY_DATED else frame, columns


def run(folder, command, data, columns, *options):
    (folder / "map.yaml").write_text(yaml.safe_dump({"prepare": {"pedigrees": {"columns": columns}}}))
    arguments = ["pedigree", command, data, *(["--map", folder / "map.yaml"] if columns else []), *options]
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def outcomes(data, outcome, **keys):
    try:
        women = study(data, outcome, **keys)
    except InputError as error:
        return str(error).count("\n")
    return list(women.ids()), women.outcome.time, women.outcome.status, women.flow.excluded, risks(women)


@settings(max_examples=15)
@given(tables(), IMPUTED)
def test_imputing_adds_no_error_and_changes_no_study(table, imputed):
    frame, columns = table
    with TemporaryDirectory() as name:
        folder = Path(name)
        frame.to_csv(original := folder / "people.csv", index=False)
        assert run(folder, "impute", original, columns, "--out", folder / "out").exit_code == 0
        copy, errors = folder / "out/people.csv", []
        for data in (original, copy):
            run(folder, "check", data, columns, "--out", folder)
            faults = pd.read_csv(folder / "faults.csv").query("severity == 'error'")
            errors.append(set(zip(faults["line"], faults["code"], strict=True)))
        assert errors[1] <= errors[0]

        keys = {"columns": columns, "entry": "entered", "impute": {"people": imputed}}
        own = {"dates": {"entry": "entered", "event": "breast_on", "censored": "last_seen"}, "max_years": 10}
        for outcome, more in [
            (FOLLOWED, {"follow_up": "breast"}),
            *([] if columns is COLUMNS else [(own, {})]),
        ]:
            assert_equal(*(outcomes(data, outcome, **keys, **more) for data in (original, copy)))


@settings(max_examples=10)
@given(FAMILIES, ENTRIES, st.sampled_from(["breast", "ovarian"]))
def test_converting_and_then_imputing_changes_no_outcome(drawn, entry, cancer):
    outcome, keys = FOLLOWED | {"event": cancer}, {"entry": entry, "follow_up": cancer}
    with TemporaryDirectory() as name:
        folder = Path(name)
        pd.DataFrame(rows_of(drawn)).to_csv(original := folder / "people.csv", index=False)
        run(folder, "convert", original, COLUMNS, "--out", folder / "all.canrisk")
        run(folder, "impute", folder / "all.canrisk", None, "--out", folder / "out")
        assert "Errors: 0." in run(folder, "check", folder / "out/all.canrisk", None).output
        expected = outcomes(original, outcome, columns=COLUMNS, **keys)[:3]
        for data in ("all.canrisk", "out/all.canrisk"):
            assert_equal(outcomes(folder / data, outcome, **keys)[:3], expected)
