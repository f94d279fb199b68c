"""Bundled specs, damaged at random: each must work, or be refused with a message."""

import random
from contextlib import suppress

import pytest
from attrs import evolve

from riskbench import InputError, load_model
from riskbench.config.tree import Place, tree_of
from riskbench.spec.catalogue import locate, resolved_tree
from riskbench.spec.loading import spec_of
from riskbench.testing.sampling import random_people

JUNK = [
    *("0", "-1", "0.5", "131", "1e99", "1e300", "", "x", "age", "race", "yes", "reference", "log(0)", "'a'"),
    *("average", "category", "yearly", "none", "x" * 300 + ".csv", "~nobody/x.csv"),
    *(None, [], {}, [[]], {"a": "1"}, [["a"], ["1"]]),
]


def everywhere(place):
    for child in place.children():
        yield child
        yield from everywhere(child)


def damaged(node, places, chance):
    if isinstance(node.value, dict) and node.value and chance.random() < 0.5:
        return node.without(chance.choice(list(node.value)))
    if chance.random() < 0.3:
        return chance.choice(places).node
    return evolve(tree_of(chance.choice(JUNK)), file=node.file)


@pytest.mark.parametrize("name", ["gail", "bcsc-biopsy"])
def test_a_damaged_spec_gives_risks_or_a_message(name):
    tree, chance = resolved_tree(locate(name)), random.Random(1)
    places, worked = list(everywhere(Place(tree))), 0
    for place in chance.sample(places, 120):
        with suppress(InputError):
            model = load_model(spec_of(tree.replaced(place.keys, damaged(place.node, places, chance))))
            risks = model.predict(random_people(model, 10, 0), [5]).values
            assert not ((risks < 0) | (risks > 1)).any(), place
            worked += 1
    assert 0 < worked < 120
