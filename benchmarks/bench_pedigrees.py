"""Peeling beside pyAgrum: real families under a small model, and simulated ones from file to CSV."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.timing import PEER_PYTHON, REFERENCE, RISKBENCH, Comparison, best_of, peak_megabytes, run
from riskbench_boadicea.engine.peeling import peel
from tests.boadicea.engine.enumeration import transmission_table
from tests.reference.peeling_models import arguments, minnesota_families

FAMILIES = 1601
PEER = "pyAgrum, 21 states, inference alone"
MAP = """\
prepare:
  pedigrees:
    columns:
      age: last_age
      target: proband
      cancers: {breast: breast_age, contralateral: contralateral_age, ovarian: ovarian_age,
                prostate: prostate_age, pancreatic: pancreatic_age}
"""


def beside_the_peer(families, scratch):
    """The peer's seconds and ours under test model B, once the posteriors are seen to agree."""
    genetics, pedigrees, founders, evidence, people = arguments("B", families)
    np.savez(
        scratch / "families.npz",
        father=pedigrees.father,
        mother=pedigrees.mother,
        starts=pedigrees.starts,
        founders=founders[0],
        transmission=transmission_table(genetics),
        evidence=evidence.reshape(len(people), -1),
    )
    script = Path(__file__).with_name("pedigrees_peer.py")
    peer_seconds = float(run(PEER_PYTHON, script, scratch / "families.npz", scratch / "posteriors.npy"))
    seconds, peeled = best_of(partial(peel, genetics, pedigrees, founders, evidence, people), runs=5)
    theirs = np.load(scratch / "posteriors.npy").reshape(evidence.shape)
    np.testing.assert_allclose(peeled.posteriors, theirs, rtol=0, atol=1e-9)
    return peer_seconds, seconds


def simulated(scratch):
    """Write the families, with nobody dead so that more women are scored. Return them for model B."""
    run(RISKBENCH, "simulate", "families", "--size", FAMILIES, "--out", scratch)
    people = pd.read_csv(scratch / "cohort.csv", dtype=str, keep_default_na=False).assign(dead="0")
    people.to_csv(scratch / "cohort.csv", index=False)
    (scratch / "map.yaml").write_text(MAP, "utf-8")
    affected = people["breast_age"] != ""
    rows = people[["family", "id", "father", "mother"]].assign(
        sex=people["sex"].str[0].str.upper(),
        age=people["breast_age"].where(affected, people["last_age"]),
        affected=np.where(affected, "1", "0"),
        carrier="",
        mz="",
    )
    return [family.to_dict("records") for _, family in rows.groupby("family", sort=False)]


def comparisons():
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        minnesota = minnesota_families(REFERENCE / "pedigrees/minnbreast.csv")
        work = f"Posteriors of {sum(map(len, minnesota)):,} Minnesota people, 21 states"
        yield Comparison(work, PEER, *beside_the_peer(minnesota, scratch), 20)

        peer_seconds, _ = beside_the_peer(simulated(scratch), scratch)
        for model, target in (("boadicea", 1), ("boadicea-2014", 2)):
            command = (RISKBENCH, "predict", model, scratch / "cohort.csv", "--map", scratch / "map.yaml")
            command += ("--set", "targets=all", "--horizon", 10, "--out", scratch / "risks.csv")
            megabytes = peak_megabytes(*command)
            seconds, _ = best_of(partial(run, *command))
            women = pd.read_csv(scratch / "risks.csv")["risk_10"].count()
            work = f"`{model}`: {women:,} women in {FAMILIES:,} simulated families, from file to CSV"
            yield Comparison(work, PEER, peer_seconds, seconds, target, f"whole process, {megabytes:.0f} MB")
