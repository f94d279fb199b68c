import numpy as np
from numpy.testing import assert_array_equal

from riskbench_boadicea.kinship import Kin
from tests.boadicea.files import SISTER, lines, records, text


def child(sex, father, mother):
    return {"sex": sex, "father": father, "mother": mother}


FAMILY = records(
    text(
        lines(
            mum=child("F", "gpa", "gma"),
            gpa={"sex": "M"},
            gma={"sex": "F"},
            aunt=child("F", "gpa", "gma"),
            inlaw={"sex": "M"},
            cousin=child("M", "inlaw", "aunt"),
            bea=SISTER,
            step={"sex": "F"},
            half=child("F", "dad", "step"),
            hub={"sex": "M"},
            son=child("M", "hub", "ann"),
            bob={"sex": "M"},
            niece=child("F", "bob", "bea"),
            wife={"sex": "F"},
            kid=child("F", "son", "wife"),
            loner={"sex": "F"},
        )
    )
).pedigrees


def test_degrees_of_relationship():
    kin, ann = Kin(FAMILY), FAMILY.target.astype(float)
    assert set(FAMILY.ids[kin.first_degree(ann) == 1]) == {"dad", "mum", "bea", "son"}
    assert set(FAMILY.ids[kin.second_degree(ann) == 1]) == {"gpa", "gma", "aunt", "half", "niece", "kid"}
    assert kin.second_degree(np.ones(len(FAMILY)))[FAMILY.target] == 6


def test_relationship_to_the_index_case():
    labels = dict(zip(FAMILY.ids, Kin(FAMILY).relationship(FAMILY.target).labels(), strict=True))
    assert {name: label for name, label in labels.items() if label not in (name, "other")} == {
        "ann": "index",
        "dad": "father",
        "mum": "mother",
        "gpa": "grandfather",
        "gma": "grandmother",
        "bea": "sister",
        "half": "half_sister",
        "hub": "partner",
        "kid": "granddaughter",
    }
    assert [labels[name] for name in ("aunt", "cousin", "son", "niece", "bob")] == [
        "aunt",
        "cousin",
        "son",
        "niece",
        "other",
    ]


def test_pieces():
    assert_array_equal(Kin(FAMILY).components(), [0] * 17 + [17])
