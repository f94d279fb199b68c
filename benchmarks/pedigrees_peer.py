"""Every member's posterior by pyAgrum. Prints the seconds of inference alone, and saves the posteriors."""

import sys
import time
from itertools import pairwise

import numpy as np
import pyagrum as gum

given = dict(np.load(sys.argv[1]))
father, mother, evidence, starts = (given[name] for name in ("father", "mother", "evidence", "starts"))
posteriors, seconds = np.empty_like(evidence), 0.0
for start, end in pairwise(starts):
    network, people = gum.BayesNet(), range(start, end)
    for person in people:
        network.add(gum.RangeVariable(str(person), "", 0, evidence.shape[1] - 1))
    for person in people:
        if father[person] >= 0:
            network.addArc(str(mother[person]), str(person))
            network.addArc(str(father[person]), str(person))
        table = given["transmission" if father[person] >= 0 else "founders"]
        network.cpt(str(person)).fillWith(table.ravel().tolist())
    inference = gum.ShaferShenoyInference(network)
    for person in people:
        if (evidence[person] != 1).any():
            inference.addEvidence(str(person), evidence[person].tolist())

    began = time.perf_counter()
    inference.makeInference()
    found = [inference.posterior(str(person)) for person in people]
    seconds += time.perf_counter() - began
    posteriors[start:end] = [posterior.toarray() for posterior in found]
np.save(sys.argv[2], posteriors)
print(seconds)
