"""A Hypothesis strategy for pedigrees, for testing engines and anything else that reads them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st

from riskbench_boadicea.imputation import Rules, impute
from riskbench_boadicea.pedigree import CANCERS, MARKERS, NOBODY, Cancer, Finding, GeneTest, Pedigrees, Sex

_Person = dict[str, Any]
_SITES = {Sex.FEMALE: ("breast", "ovarian", "pancreatic"), Sex.MALE: ("breast", "prostate", "pancreatic")}
_CARRIER = (GeneTest.UNTESTED, GeneTest.SEARCH_NEGATIVE, GeneTest.SEARCH_POSITIVE, GeneTest.DIRECT_POSITIVE)
_NON_CARRIER = (GeneTest.UNTESTED, GeneTest.SEARCH_NEGATIVE, GeneTest.DIRECT_NEGATIVE)


@st.composite
def pedigrees(
    draw: st.DrawFn,
    *,
    max_families: int = 2,
    max_people: int = 8,
    genes: Sequence[str] = ("BRCA1", "BRCA2"),
    imputed: bool = True,
) -> Pedigrees:
    """Families without errors, with loops, half-siblings, twins, missing values and rows in any order.

    Each marks one woman as its target. With `imputed`, every diagnosis has an age, as an engine expects.
    """
    people: list[_Person] = []
    starts = [0]
    for _ in range(draw(st.integers(1, max_families))):
        people += draw(st.permutations(draw(_family(max_people, genes))))
        starts.append(len(people))
    index = {id(person): at for at, person in enumerate(people)} | {id(None): NOBODY}
    first_twins: dict[int, int] = {id(None): NOBODY}

    def column(name: str, kind: type = float) -> Any:
        return np.array([person[name] for person in people], dtype=kind)

    drawn = Pedigrees(
        starts=np.array(starts),
        family_ids=np.array([f"F{number}" for number in range(1, len(starts))], dtype=object),
        ids=column("id", object),
        father=np.array([index[id(person["father"])] for person in people]),
        mother=np.array([index[id(person["mother"])] for person in people]),
        twin=np.array([first_twins.setdefault(id(person["twin"]), at) for at, person in enumerate(people)]),
        sex=column("sex", np.int8),
        dead=column("dead", bool),
        age=column("age"),
        born=column("born"),
        ashkenazi=column("ashkenazi", bool),
        target=column("target", bool),
        cancers={name: Cancer(column(name, np.int8), column(f"{name} age")) for name in CANCERS},
        tests={gene: column(gene, np.int8) for gene in genes},
        markers={marker: column(marker, np.int8) for marker in MARKERS},
    )
    return impute(drawn, Rules()).pedigrees if imputed else drawn


@st.composite
def _family(draw: st.DrawFn, max_people: int, genes: Sequence[str]) -> list[_Person]:
    """Parents come first. Any earlier man and woman may have a child, which is how loops arise."""
    people: list[_Person] = []
    for number in range(draw(st.integers(1, max_people))):
        men, women = ([person for person in people if person["sex"] == sex] for sex in (Sex.MALE, Sex.FEMALE))
        sex = draw(st.sampled_from(list(_SITES))) if people else Sex.FEMALE
        person: _Person = {"sex": sex, "father": None, "mother": None, "twin": None}
        if people and people[-1]["father"] and not people[-1]["twin"] and draw(st.integers(0, 5)) == 5:
            people[-1]["twin"] = people[-1]
            person = dict(people[-1])
        elif len(men) * len(women) > 0 and draw(st.integers(0, 3)) > 0:
            parents = draw(st.sampled_from(men)), draw(st.sampled_from(women))
            person |= {"father": parents[0], "mother": parents[1]}
            person["year"] = min(max(parent["year"] for parent in parents) + draw(st.integers(18, 35)), 2000)
            person["variant"] = draw(st.sampled_from([None, *(parent["variant"] for parent in parents)]))
        else:
            person |= {
                "year": draw(st.integers(1900, 1950)),
                "variant": draw(st.sampled_from([None, *genes])),
            }
        people.append(person | {"id": f"p{number}", "target": False})
    target = draw(st.sampled_from([person for person in people if person["sex"] == Sex.FEMALE]))
    target["target"] = True
    for person in people:
        person |= draw(_record(person, genes))
    return people


@st.composite
def _record(draw: st.DrawFn, person: _Person, genes: Sequence[str]) -> _Person:
    def mostly(usual: Any, otherwise: Any) -> Any:
        return otherwise if draw(st.integers(0, 4)) == 4 and not person["target"] else usual

    last = draw(st.integers(20, min(95, 2020 - person["year"])))
    record: _Person = {"age": mostly(last, np.nan), "born": mostly(person["year"], np.nan)}
    record |= {"dead": mostly(False, True), "ashkenazi": mostly(False, True)}
    status, sites = mostly(Finding.NO, Finding.UNKNOWN), _SITES[person["sex"]]
    had = (
        []
        if status == Finding.UNKNOWN
        else draw(st.sampled_from([[], [], ["breast"], sites[1:2], sites[::2]]))
    )
    if "breast" in had and person["sex"] == Sex.FEMALE:
        had = mostly(had, [*had, "contralateral"])
    onset = draw(st.integers(20, last))
    for name in CANCERS:
        record[name] = Finding.YES if name in had else status
        record[f"{name} age"] = (
            mostly(last if name == "contralateral" else onset, np.nan) if name in had else np.nan
        )
    for gene in genes:
        record[gene] = draw(st.sampled_from(_CARRIER if person["variant"] == gene else _NON_CARRIER))
    findings = list(Finding) if "breast" in had else [Finding.UNKNOWN]
    return record | {marker: draw(st.sampled_from(findings)) for marker in MARKERS}
