"""Who gets a risk. Anyone in a valid family gets carrier probabilities."""

import numpy as np

from riskbench import Dataset
from riskbench.toolkit import BoolArray
from riskbench_boadicea.engine.disease import Disease
from riskbench_boadicea.pedigree import Finding, Members


def not_at_risk(disease: Disease, data: Dataset, members: Members) -> dict[str, BoolArray]:
    """Each reason to give no risk, in order, with the rows that it holds for."""
    pedigrees, person, age = members.pedigrees, members.person, data.numbers("age")
    numbers, cancer = disease.numbers, disease.predicted.constraint.cancer
    own = pedigrees.cancer(cancer.diagnosis)[person]
    others = [other.diagnosis for other in numbers.cancers.values() if other.diagnosis != cancer.diagnosis]
    last = cancer.second if cancer.second and members.second_cancers else cancer
    ruling_out = [last.diagnosis, *others]
    return {
        f"the model gives {cancer.sex} risks only": pedigrees.sex[person] != disease.predicted.sex,
        "the person has died": pedigrees.dead[person],
        "age is unknown": np.isnan(age),
        "the year of birth is unknown": np.isnan(pedigrees.born[person]),
        f"aged {numbers.end_age} or more": age >= numbers.end_age,
        f"it is unknown whether the person was diagnosed ({cancer.diagnosis})": own.status == Finding.UNKNOWN,
        **{f"already diagnosed ({name})": pedigrees.cancer(name).affected[person] for name in ruling_out},
        "risk cannot start before the person's own diagnosis": np.floor(own.age) > age,
        **{
            f"the model requires: {meaning}": rule.numbers(data.columns, len(data), strict=True) == 0
            for meaning, rule in numbers.at_risk.items()
        },
    }
