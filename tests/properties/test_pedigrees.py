import numpy as np
from attrs import asdict, evolve
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal, assert_equal

from riskbench_boadicea.imputation import Rules, impute
from riskbench_boadicea.pedigree import Cancer, Finding
from riskbench_boadicea.records.codes import Impact
from riskbench_boadicea.records.formats import FORMATS
from riskbench_boadicea.records.writing import write
from riskbench_boadicea.testing import pedigrees
from riskbench_boadicea.truncation import truncate_at_entry
from tests.boadicea.files import records

RULES = st.sampled_from([Rules(), Rules(people="all")])


def reread(drawn):
    written = write(drawn, np.full(len(drawn), "NA", dtype=object), FORMATS["canrisk4"], for_service=False)
    return records(written.text([([], written.lines(np.arange(len(drawn)), drawn.target))])), written.losses


@given(pedigrees(imputed=False))
def test_what_is_written_reads_back_but_for_the_losses_that_are_logged(drawn):
    found, losses = reread(drawn)
    assert not found.families_with(Impact.FAMILY, Impact.TARGET).any()
    kept, back = ~np.any(list(losses.values()), axis=0), found.pedigrees
    for name in ("ids", "father", "mother", "twin", "sex", "dead", "born", "target", "ashkenazi"):
        assert_array_equal(getattr(back, name), getattr(drawn, name))
    assert_equal(
        ({gene: back.tests[gene] for gene in drawn.tests}, back.markers), (drawn.tests, drawn.markers)
    )
    assert_array_equal(back.age[kept], drawn.age[kept])
    for name, cancer in drawn.cancers.items():
        assert_equal(
            (back.cancers[name].status[kept], back.cancers[name].age), (cancer.status[kept], cancer.age)
        )


@given(pedigrees(imputed=False), RULES, st.none() | st.integers(1930, 2020))
def test_every_diagnosis_is_placed_without_making_an_error(drawn, rules, entry):
    entries = np.full(len(drawn.family_ids), entry, dtype=float)
    done = (
        truncate_at_entry(drawn, entries, rules, True).imputed if entry else impute(drawn, rules)
    ).pedigrees
    for cancer in done.cancers.values():
        assert (cancer.age <= done.age + 0 * done.born)[cancer.affected].all()
    assert not reread(done)[0].families_with(Impact.FAMILY).any()
    if entry:
        assert not (done.born + done.age > entry).any()
    else:
        assert_array_equal(done.affected, drawn.affected)
        assert_array_equal(done.born[np.isfinite(drawn.born)], drawn.born[np.isfinite(drawn.born)])
        assert not impute(done, rules).people().any()


@given(pedigrees(imputed=False, max_families=1), RULES, st.integers(1930, 2000))
def test_nothing_after_entry_changes_the_truncated_pedigree(drawn, rules, entry):
    """Everyone who is seen after entry lives on, gets a new cancer and dies. The unborn are born later."""
    entries = np.array([float(entry)])
    everyone = Rules(people="all")
    age_at_entry = truncate_at_entry(drawn, entries, everyone, False).age
    followed = (drawn.age > age_at_entry) & (drawn.cancers["pancreatic"].status == Finding.NO)
    placed = ~np.any([cancer.affected & np.isnan(cancer.age) for cancer in drawn.cancers.values()], axis=0)
    followed &= placed
    pancreatic = drawn.cancers["pancreatic"]
    later = Cancer(
        np.where(followed, Finding.YES, pancreatic.status), np.where(followed, drawn.age + 3, pancreatic.age)
    )
    changed = evolve(
        drawn,
        age=drawn.age + 5 * followed,
        dead=drawn.dead | followed,
        born=drawn.born + 4 * (drawn.born > entry),
        cancers={**drawn.cancers, "pancreatic": later},
        tests={},
    )
    one, other = (truncate_at_entry(each, entries, rules, False).imputed for each in (drawn, changed))
    assert_equal(asdict(one), asdict(other))


@given(pedigrees(max_families=3), st.data())
def test_taking_families_keeps_their_links(drawn, data):
    families = np.array(
        data.draw(st.lists(st.integers(0, len(drawn.family_ids) - 1), min_size=1, max_size=4))
    )
    taken, people = drawn.take(families), drawn.members(families)
    for link in ("father", "mother", "twin"):
        assert_array_equal(np.append(people, -1)[getattr(taken, link)], getattr(drawn, link)[people])
