"""The pedigree engine as a riskbench Model."""

from collections.abc import Mapping, Sequence

import numpy as np
from attrs import evolve

from riskbench import (
    BoolArray,
    Categories,
    Computed,
    Dataset,
    FloatArray,
    InputError,
    IntArray,
    Kind,
    Model,
    Spec,
    Years,
    is_unknown,
)
from riskbench_boadicea.engine.eligibility import not_at_risk
from riskbench_boadicea.engine.numbers import Numbers
from riskbench_boadicea.engine.options import disease_under
from riskbench_boadicea.engine.samples import sample_members
from riskbench_boadicea.engine.scoring import Women, score
from riskbench_boadicea.pedigree import ATTACHMENT, Members, Pedigrees

TANGLED = "the family's loops would take too long to compute"
IMPOSSIBLE = "the family's test results are impossible under the model"
_AGE_ROUNDING = 1e-9
_MOST_NAMED = 12


class PedigreeModel(Model[Numbers]):
    engine = "pedigree"
    numbers_type = Numbers

    def __init__(self, spec: Spec, numbers: Numbers, options: Mapping[str, str]) -> None:
        super().__init__(spec, numbers, options)
        if "age" not in spec.inputs:
            raise spec.place.at("inputs").error("a pedigree model needs the input `age`")
        for rule in numbers.rules:
            rule.numbers(spec.unknown_columns(1), 1, strict=True)
        self.disease, self._borrowed_rates = disease_under(spec, numbers, options)

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return ("net", "absolute") if self.disease.mortality else ("net",)

    def sample_attachments(self, data: Dataset, seed: int | None) -> Mapping[str, Members]:
        return {ATTACHMENT: sample_members(self.disease, data.numbers("age"), seed)}

    def subjects(self, data: Dataset) -> BoolArray:
        members = self._members(data)
        if self.options.get("targets") != "all":
            return members.marked
        eligible = ~np.any([*not_at_risk(self.disease, data, members).values()], axis=0)
        return np.asarray(eligible | members.marked & (members.reasons.codes >= 0))

    def compute(self, data: Dataset, horizons: Sequence[Years], kind: Kind) -> Computed:
        members, size, end_age = self._members(data), len(data), self.numbers.end_age
        pedigrees, women = members.pedigrees, self._women(data, members, horizons)
        family, recorded = pedigrees.family[members.person], pedigrees.age[members.person]
        risks, classes = np.full(women.years.shape, np.nan), np.zeros((size, len(self.numbers.genes) + 1))
        tangles: dict[int, IntArray] = {}
        if len(rows := np.flatnonzero(members.reasons.codes < 0)):
            # Carrier probabilities are as at her recorded age, so one whose age was reset is scored twice.
            reset = rows[~np.isnan(recorded[rows]) & (recorded[rows] != women.age[rows])]
            both = np.concatenate([rows, reset])
            asked = evolve(women[both], age=np.concatenate([women.age[rows], recorded[reset]]))
            scores = score(
                self.disease, pedigrees, asked, self.disease.mortality if kind == "absolute" else None
            )
            risks[rows], classes[rows] = scores.risks[: len(rows)], scores.classes[: len(rows)]
            classes[reset], tangles = scores.classes[len(rows) :], scores.tangles

        unsolved = ~classes.any(axis=1)
        refusals = {TANGLED: np.isin(family, list(tangles)), IMPOSSIBLE: unsolved}
        refusals |= not_at_risk(self.disease, data, members)
        refused = members.reasons.otherwise(Categories.first_of(refusals, size))
        too_far = women.age[:, None] + women.years > end_age + _AGE_ROUNDING
        partly = Categories.first_of({f"the horizon passes age {end_age}": too_far.any(axis=1)}, size)
        risks[too_far | (refused.codes >= 0)[:, None]] = np.nan
        classes[unsolved] = np.nan
        return Computed(
            values=risks.T,
            reasons=refused.otherwise(partly),
            details=members.details.otherwise(_loops_named(pedigrees, tangles, family)),
            notes={**members.notes, **self._notes(data, members, women.score, refused.codes < 0)},
            extras={f"p_{gene}": classes[:, index] for index, gene in enumerate(self.numbers.genes, start=1)},
        )

    def _members(self, data: Dataset) -> Members:
        members = data.attachments.get(ATTACHMENT)
        if not isinstance(members, Members):
            raise InputError(
                f"{self.spec.name} needs pedigrees, and these data have none: give BOADICEA or CanRisk "
                "files, or a table with each person's family, father and mother"
            )
        return members

    def _women(self, data: Dataset, members: Members, horizons: Sequence[Years]) -> Women:
        size, prs = len(data), self.numbers.polygenic_score
        factors = np.reshape([factor.values(data) for factor in self.disease.factors], (-1, size)).T
        scores = np.full((size, 2), np.nan)
        if prs:
            scores = np.column_stack([rule.numbers(data.columns, size) for rule in (prs.z, prs.alpha)])
            if np.any(np.abs(scores[:, 1]) > 1):
                raise prs.alpha.place.error("found an alpha above 1; its square is a share of the variance")
        years = np.column_stack([np.broadcast_to(each, size) for each in horizons]).astype(np.float64)
        return Women(members.person, data.numbers("age"), years, factors, scores)

    def _notes(
        self, data: Dataset, members: Members, scores: FloatArray, at_risk: BoolArray
    ) -> dict[str, BoolArray]:
        pedigrees, person, cancer = (
            members.pedigrees,
            members.person,
            self.numbers.cancers[self.numbers.predicts],
        )
        in_family = self.disease.ignored(pedigrees)
        if any(gene.ashkenazi_frequency for gene in self.numbers.genes.values()):
            in_family["Ashkenazi allele frequencies were used"] = pedigrees.ashkenazi
        notes = {
            note: pedigrees.count(people)[pedigrees.family[person]] > 0 for note, people in in_family.items()
        }
        notes |= dict.fromkeys(self._borrowed_rates, at_risk)
        notes["the polygenic score was ignored: it needs both z and alpha"] = (
            np.isnan(scores).sum(axis=1) == 1
        )
        if cancer.second:
            affected = pedigrees.cancer(cancer.diagnosis).affected[person]
            notes[f"the risk is of a second cancer ({cancer.second.diagnosis})"] = at_risk & affected
        read = {"age"}.union(*(rule.names for rule in [*self.numbers.rules, *self.spec.scope.values()]))
        for name in self.spec.inputs:
            if name not in read:
                notes[f"{name} was ignored: this model does not use it"] = ~is_unknown(data.columns[name])
        return {note: rows & (members.reasons.codes < 0) for note, rows in notes.items()}


def _loops_named(pedigrees: Pedigrees, tangles: Mapping[int, IntArray], family: IntArray) -> Categories:
    codes, texts = np.full(len(pedigrees.family_ids), -1), []
    for code, (each, people) in enumerate(tangles.items()):
        names = ", ".join(pedigrees.ids[people[:_MOST_NAMED]]) + (
            ", ..." if len(people) > _MOST_NAMED else ""
        )
        texts.append(f"in family {pedigrees.family_ids[each]}, the interlocking loops run through {names}")
        codes[each] = code
    return Categories(codes[family], tuple(texts))
