"""The pedigree engine as a riskbench Model."""

from collections.abc import Mapping, Sequence

import numpy as np
from attrs import evolve

from riskbench import Categories, Computed, Dataset, InputError, Model, Spec
from riskbench.toolkit import BoolArray, IntArray, Kind, Years, is_unknown
from riskbench_boadicea.engine.eligibility import not_at_risk
from riskbench_boadicea.engine.numbers import Numbers
from riskbench_boadicea.engine.options import disease_under
from riskbench_boadicea.engine.samples import sample_members
from riskbench_boadicea.engine.scoring import Scores, Targets, score
from riskbench_boadicea.pedigree import ATTACHMENT, Members, Pedigrees

LOOPS_TOO_COSTLY = "the family's loops would take too long to compute"
IMPOSSIBLE = "the family's test results are impossible under the model"
_AGE_ROUNDING = 1e-9
_MAX_NAMED = 12


class PedigreeModel(Model[Numbers]):
    engine = "pedigree"
    numbers_type = Numbers
    subject_options = ("targets",)

    def __init__(self, spec: Spec, numbers: Numbers, options: Mapping[str, str]) -> None:
        if "age" not in spec.inputs:
            raise spec.place.at("inputs").error("a pedigree model needs the input `age`")
        for rule in numbers.rules:
            rule.numbers(spec.unknown_columns(1), 1, strict=True)
        numbers = numbers.for_predicted_cancer()
        self._read = {"age"}.union(*(rule.names for rule in [*numbers.rules, *spec.scope.values()]))
        super().__init__(
            evolve(spec.reading_only(self._read), outcome=_outcome(spec, numbers)), numbers, options
        )
        self.disease, self._borrowed_rates = disease_under(spec, numbers, options)

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return ("net", "absolute") if self.disease.mortality else ("net",)

    @property
    def outcomes(self) -> tuple[str, ...]:
        cancer = self.numbers.cancers[self.numbers.predicts]
        first = f"{cancer.diagnosis}_cancer"
        return (self.spec.outcome, first, *([f"{cancer.second.diagnosis}_{first}"] if cancer.second else []))

    def sample_attachments(self, data: Dataset, seed: int | None) -> Mapping[str, Members]:
        return {ATTACHMENT: sample_members(self.disease, data.numbers("age"), seed)}

    def subjects(self, data: Dataset) -> BoolArray:
        members = self._members(data)
        if self.options.get("targets") != "all":
            return members.marked
        ineligible = Categories.first_of(not_at_risk(self.disease, data, members), len(data))
        subjects: BoolArray = (ineligible.codes < 0) | members.marked & (members.reasons.codes >= 0)
        if not subjects.any():
            why = members.reasons.otherwise(ineligible).counts()
            listed = "".join(f"\n  {count:,}: {reason}" for reason, count in why.items())
            raise InputError(f"{self.spec.name} could score nobody{listed}")
        return subjects

    def compute(self, data: Dataset, horizons: Sequence[Years], kind: Kind) -> Computed:
        members, size, end_age = self._members(data), len(data), self.numbers.end_age
        targets, family = self._targets_in(data, members, horizons), members.pedigrees.family[members.person]
        scores = self._scores(members, targets, kind)

        unsolved = scores.classes.sum(axis=1) == 0
        refusals = {LOOPS_TOO_COSTLY: np.isin(family, list(scores.costly_loops)), IMPOSSIBLE: unsolved}
        refusals |= not_at_risk(self.disease, data, members)
        refused = members.reasons.otherwise(Categories.first_of(refusals, size))
        too_far = targets.age + targets.years.T > end_age + _AGE_ROUNDING
        partly = Categories.first_of({f"the horizon passes age {end_age}": too_far.sum(axis=0) > 0}, size)
        carriers = np.where(unsolved, np.nan, np.minimum(scores.classes.T[1:], 1))
        notes = self._family_notes(members) | self._own_notes(data, members, targets, refused.codes < 0)
        return Computed(
            values=np.where(too_far | (refused.codes >= 0), np.nan, scores.risks.T),
            reasons=refused.otherwise(partly),
            details=members.details.otherwise(_loops_named(members.pedigrees, scores.costly_loops, family)),
            notes={**members.notes, **{note: rows & ~unsolved for note, rows in notes.items()}},
            extras={f"p_{gene}": each for gene, each in zip(self.numbers.genes, carriers, strict=True)},
        )

    def _scores(self, members: Members, targets: Targets, kind: Kind) -> Scores:
        """For every row, with zeros for those that came with a reason."""
        risks = np.zeros_like(targets.years)
        classes = np.zeros((len(targets.age), len(self.numbers.genes) + 1))
        rows, recorded = np.flatnonzero(members.reasons.codes < 0), members.pedigrees.age[members.person]
        if not len(rows):
            return Scores(risks, classes, {})
        # Carrier probabilities are as at her recorded age, so one whose age was reset is scored twice.
        reset = rows[~np.isnan(recorded[rows]) & (recorded[rows] != targets.age[rows])]
        ages = np.concatenate([targets.age[rows], recorded[reset]])
        asked = evolve(targets[np.concatenate([rows, reset])], age=ages)
        mortality = self.disease.mortality if kind == "absolute" else None
        found = score(self.disease, members.pedigrees, asked, mortality)
        risks[rows], classes[rows] = found.risks[: len(rows)], found.classes[: len(rows)]
        classes[reset] = found.classes[len(rows) :]
        return Scores(risks, classes, found.costly_loops)

    def _members(self, data: Dataset) -> Members:
        members = data.attachments.get(ATTACHMENT)
        if not isinstance(members, Members):
            raise InputError(
                f"{self.spec.name} needs pedigrees, and these data have none: give BOADICEA or CanRisk "
                "files, or a table with each person's family, father and mother, mapped under "
                "`prepare: {pedigrees: {columns: ...}}`"
            )
        return members

    def _targets_in(self, data: Dataset, members: Members, horizons: Sequence[Years]) -> Targets:
        size, prs = len(data), self.numbers.polygenic_score
        factors = np.column_stack(
            [np.empty((size, 0)), *(each.values(data) for each in self.disease.factors)]
        )
        scores = np.full((size, 2), np.nan)
        if prs:
            scores = np.column_stack([rule.numbers(data.columns, size) for rule in (prs.z, prs.alpha)])
            if np.any(np.abs(scores[:, 1]) > 1):
                raise prs.alpha.place.error("found an alpha above 1; its square is a share of the variance")
        years = np.column_stack([np.broadcast_to(each, size) for each in horizons]).astype(np.float64)
        return Targets(members.person, data.numbers("age"), years, factors, scores)

    def _family_notes(self, members: Members) -> dict[str, BoolArray]:
        pedigrees, family = members.pedigrees, members.pedigrees.family[members.person]
        notes = self.disease.ignored(pedigrees)
        if any(gene.ashkenazi_frequency for gene in self.numbers.genes.values()):
            notes["Ashkenazi allele frequencies were used"] = pedigrees.ashkenazi
        return {note: pedigrees.count(people)[family] > 0 for note, people in notes.items()}

    def _own_notes(
        self, data: Dataset, members: Members, targets: Targets, at_risk: BoolArray
    ) -> dict[str, BoolArray]:
        notes = dict.fromkeys(self._borrowed_rates, at_risk)
        half_given = np.isnan(targets.score).sum(axis=1) == 1
        notes["the polygenic score was ignored: it needs both z and alpha"] = half_given
        cancer = self.disease.predicted.constraint.cancer
        if cancer.second:
            affected = members.pedigrees.cancer(cancer.diagnosis).affected[members.person]
            notes[f"the risk is of a second cancer ({cancer.second.diagnosis})"] = at_risk & affected
        for name in self.spec.inputs:
            if name not in self._read:
                notes[f"{name} was ignored: this model does not use it"] = ~is_unknown(data.columns[name])
        return notes


def _outcome(spec: Spec, numbers: Numbers) -> str:
    """A spec that changes `predicts` must not keep the name of the disease that its parent predicts."""
    names = {key: f"{cancer.diagnosis}_cancer" for key, cancer in numbers.cancers.items()}
    return names[numbers.predicts] if spec.outcome in names.values() else spec.outcome


def _loops_named(pedigrees: Pedigrees, costly_loops: Mapping[int, IntArray], family: IntArray) -> Categories:
    codes, texts = np.full(len(pedigrees.family_ids), -1), []
    for code, (each, people) in enumerate(costly_loops.items()):
        more = ", ..." if len(people) > _MAX_NAMED else ""
        names = ", ".join(pedigrees.ids[people[:_MAX_NAMED]]) + more
        texts.append(f"in family {pedigrees.family_ids[each]}, the interlocking loops run through {names}")
        codes[each] = code
    return Categories(codes[family], tuple(texts))
