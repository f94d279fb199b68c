"""Who was in each family at entry, and which of its faults had arisen by then."""

import numpy as np
from attrs import evolve

from riskbench.toolkit import BoolArray, FloatArray, IntArray
from riskbench_boadicea.completion import completed
from riskbench_boadicea.imputation import Rules, estimate_births, known_births
from riskbench_boadicea.kinship import Kin
from riskbench_boadicea.pedigree import NOBODY, Pedigrees, Sex
from riskbench_boadicea.records.checks import OLDEST_MOTHER, YOUNGEST_PARENT, check_relatives
from riskbench_boadicea.records.codes import Impact
from riskbench_boadicea.records.faults import Fault, Faults, When
from riskbench_boadicea.records.linking import Links, link, masked
from riskbench_boadicea.records.records import Records
from riskbench_boadicea.truncation import born_later, precedes, truncate_at_entry

# These faults involve several people, so they are checked again among those who were present at entry.
_LINK_FAULTS = {"id-repeated", "father-absent", "mother-absent", "one-parent", "twin-alone"}
_RELATIVE_FAULTS = {
    "own-ancestor",
    "too-many-generations",
    "father-not-male",
    "mother-not-female",
    "father-and-mother",
    "twin-parents",
    "twin-sexes",
    "twin-genotypes",
    "variant-not-inherited",
}
_TEST_FAULTS = {"test-type", "test-result", "result-without-type", "type-without-result", "twin-tests"}
_SEX_FAULTS = {"male-ovarian": Sex.MALE, "female-prostate": Sex.FEMALE}
_MARKER_FAULTS = {"marker-code", "marker-without-cancer"}
# Truncation has its own rules for these missing values.
_MISSING_VALUE_FAULTS = {"target-no-age", "target-no-birth", "no-birth-years", "diagnosis-undated"}
_LOST_LINKS = {"father-absent", "mother-absent", "id-missing", "family-id-missing", "field-count"}


def copies_at_entry(
    records: Records, families: IntArray, entries: FloatArray, rules: Rules, keep_tests: bool
) -> tuple[Records, IntArray, BoolArray]:
    """A copy of each of these families, without those born after its entry and with only earlier faults.

    Also gives each person's connected component in the copy, by the links at entry, and the mothers of
    children who were omitted because they cannot be shown to precede it.
    """
    origin, copies = records.pedigrees.members(families), records.pedigrees.take(families)
    entry, links = entries[copies.family], records.links[origin]
    garbled = (
        np.zeros(len(origin), dtype=bool)
        if records.faults.garbled is None
        else records.faults.garbled[origin]
    )

    def relinked(unborn: BoolArray) -> tuple[Pedigrees, Faults]:
        faults = Faults(garbled=garbled | unborn)
        return link(copies.family, _without(links, copies.family, unborn), faults), faults

    born = known_births(copies)
    unborn = born_later(born, entry)
    linked, faults = relinked(unborn)
    undated = _undated_unborn(linked, born, entry)
    # A test that the study declares known at entry shows that the person was born by then.
    doubtful = _maybe_unborn(linked, born, entry, undated) & ~(copies.tested & keep_tests)
    if (imputable := doubtful & rules.covers(copies)).any():
        doubtful &= ~_given_a_birth_year(_present(copies, linked, unborn), imputable, entries, rules)
    mothers = np.isin(np.arange(len(born)), linked.mother[doubtful])
    if (undated | doubtful).any():
        linked, faults = relinked(unborn := unborn | undated | doubtful)
    present = _present(copies, linked, unborn)
    if any(fault.code in _RELATIVE_FAULTS for fault in records.faults.found):
        check_relatives(present if keep_tests else evolve(present, tests={}), False, faults)
    found = [fault for fault in faults.found if fault.code in _LINK_FAULTS | _RELATIVE_FAULTS]

    recorded = [
        fault.copied(origin)
        for fault in records.faults.of(Impact.FAMILY, Impact.NOTE)
        if fault.code not in _LINK_FAULTS | _RELATIVE_FAULTS | _MISSING_VALUE_FAULTS
    ]
    if recorded:
        born = estimate_births(present, np.isin(origin, _faulty(records)), Rules())[0]
        recorded = [_arisen_by_entry(fault, present, unborn, entry, born, keep_tests) for fault in recorded]
    component = Kin(present).components(twins=True)
    parts = [part for fault in (*recorded, *found) for part in _with_extent(fault, copies, component, unborn)]
    found = [fault for fault in parts if len(fault.people)]
    file, line, row = records.file[origin], records.line[origin], records.row[origin]
    copied = Records(
        pedigrees=present, links=links, faults=Faults(found), row=row, file=file, line=line, unit=records.unit
    )
    return copied, component, mothers


def _present(copies: Pedigrees, linked: Pedigrees, unborn: BoolArray) -> Pedigrees:
    """The copies with the links that held at entry, and with nothing known of the unborn."""
    return evolve(
        copies.blanked(unborn), father=linked.father, mother=linked.mother, twin=linked.twin, sex=linked.sex
    )


def _given_a_birth_year(
    pedigrees: Pedigrees, people: BoolArray, entries: FloatArray, rules: Rules
) -> BoolArray:
    """Those of these people whose year of birth is imputed, and precedes entry, in the truncated pedigree.

    The whole record must not decide this, or a diagnosis after entry would keep a child in the family.
    """
    families = np.unique(pedigrees.family[people])
    whole = completed(pedigrees.take(families))
    born = truncate_at_entry(
        whole.pedigrees, entries[families], rules, keep_tests=False
    ).imputed.pedigrees.born
    dated = np.zeros(len(people), dtype=bool)
    dated[pedigrees.members(families)] = np.isfinite(born[whole.place])
    return dated & people


def _faulty(records: Records) -> IntArray:
    return np.concatenate([fault.people for fault in records.faults.of(Impact.FAMILY, Impact.NOTE)])


def _undated_unborn(pedigrees: Pedigrees, born: FloatArray, entry: FloatArray) -> BoolArray:
    """Those with no year of birth who were born after entry, since a parent was then a child or unborn."""
    unborn, undated = np.zeros(len(born), dtype=bool), np.flatnonzero(np.isnan(born))
    childless = np.append(born + YOUNGEST_PARENT > entry + 1, False)
    # Someone who has a child born by entry was there too, whatever a parent's year says.
    parents = np.concatenate([pedigrees.father, pedigrees.mother])[np.tile(np.isfinite(born), 2)]
    undated = undated[~np.isin(undated, parents)]
    while (later := childless[pedigrees.father[undated]] | childless[pedigrees.mother[undated]]).any():
        unborn[undated[later]] = childless[undated[later]] = True
        undated = undated[~later]
    return unborn


def _maybe_unborn(pedigrees: Pedigrees, born: FloatArray, entry: FloatArray, unborn: BoolArray) -> BoolArray:
    """Childless people with no year of birth, whose mothers could still have had them after entry.

    With no year of birth or test they add nothing to the likelihood, but they would link in a partner who
    may have come later.
    """
    fertile = np.append(entry - born < OLDEST_MOTHER, False)[pedigrees.mother]
    parents = np.concatenate([pedigrees.father[~unborn], pedigrees.mother[~unborn]])
    childless = ~np.isin(np.arange(len(born)), parents)
    return np.asarray(np.isnan(born) & fertile & childless & ~unborn)


def _without(links: Links, family: IntArray, unborn: BoolArray) -> Links:
    """The links without the unborn. They keep their ids, if unique, in case a row names them as a parent."""
    keys = family * (len(links.ids.levels) + 1) + links.ids.codes + 1
    return evolve(
        links,
        ids=masked(links.ids, unborn & np.isin(keys, keys[~unborn])),
        fathers=masked(links.fathers, unborn),
        mothers=masked(links.mothers, unborn),
        marks=masked(links.marks, unborn),
    )


def _arisen_by_entry(
    fault: Fault,
    pedigrees: Pedigrees,
    unborn: BoolArray,
    entry: FloatArray,
    born: FloatArray,
    keep_tests: bool,
) -> Fault:
    """The fault, in those people in whom it touches what was known at entry."""
    if _is_family_level(fault):
        return fault
    people, breast = fault.people, pedigrees.cancer("breast")

    def later(when: When, rows: IntArray = people) -> BoolArray:
        date, age = when.date[rows], when.age[rows]
        dated = np.isfinite(date) | np.isfinite(age + born[people])
        return np.asarray(dated & ~precedes(date, age, entry[people], born[people]))

    irrelevant = unborn[people]
    if fault.code in _SEX_FAULTS:
        irrelevant |= pedigrees.sex[people] != _SEX_FAULTS[fault.code]
    if fault.when and fault.origin is not None:
        irrelevant |= later(fault.when, fault.origin[people])
    elif fault.code == "dead-code":
        irrelevant |= later(When(pedigrees.seen, pedigrees.age))
    elif fault.code in _TEST_FAULTS:
        irrelevant |= not keep_tests
    elif fault.code in _MARKER_FAULTS:
        irrelevant |= later(When(breast.dates, breast.age))
    elif fault.code == "cell-parts" and not keep_tests:
        irrelevant |= ~breast.affected[people] | later(When(breast.dates, breast.age))
    return evolve(fault, people=people[~irrelevant])


def _is_family_level(fault: Fault) -> bool:
    """Whether the fault belongs to the whole family, and is only reported against its first member."""
    return fault.line is not None or fault.code in ("no-target", "header-unused")


def _with_extent(fault: Fault, copies: Pedigrees, component: IntArray, unborn: BoolArray) -> list[Fault]:
    """A fault concerns its connected component, or the whole family if it may have broken a link.

    Components that a later child joins are taken to be separate for that reason, and not for the fault.
    """
    if _is_family_level(fault) or fault.code == "id-repeated":
        return [fault]
    if fault.code not in _LOST_LINKS:
        return [evolve(fault, whole_family=False)]
    children = unborn & (copies.father != NOBODY) & (copies.mother != NOBODY)
    couples = component[np.array([copies.father[children], copies.mother[children]])]
    joined_later = np.isin(component[fault.people], couples[:, couples[0] != couples[1]])
    return [
        evolve(fault, people=fault.people[~joined_later]),
        evolve(fault, people=fault.people[joined_later], whole_family=False),
    ]
