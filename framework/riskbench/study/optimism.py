"""Recognises the data that a model was fitted to, whatever their format and the order of their rows."""

import numpy as np
import pandas as pd

from riskbench.columns import Categories
from riskbench.data.cohort import Cohort
from riskbench.dataset import Dataset, Status
from riskbench.spec.schema import Fitted, Spec

FINGERPRINT = "fingerprint"


def fingerprint(spec: Spec, data: Dataset, cohort: Cohort) -> str:
    """One sum over everyone, of a hash of their outcome and of the inputs that the spec requires."""
    assert cohort.outcome is not None
    hashes = pd.util.hash_array(cohort.outcome.status == Status.EVENT)
    for name in sorted(name for name, declared in spec.inputs.items() if not declared.may_be_absent):
        column = data.columns[name]
        values = column.codes if isinstance(column, Categories) else np.nan_to_num(column, nan=-1)
        # In single precision, since a number's last digits depend on how it was saved.
        hashes = pd.util.hash_array(hashes + pd.util.hash_array(values.astype(np.float32) + 0))
    return f"{hashes.sum():016x}"


def optimism(fitted: Fitted | None, spec: Spec, data: Dataset, cohort: Cohort) -> str:
    """What to say of a model that has seen this cohort, after its name. Empty if it has not."""
    if fitted is None:
        return ""
    if fitted.details.get(FINGERPRINT) == fingerprint(spec, data, cohort):
        return "was fitted to these same data, so its performance here is optimistic."
    if fitted.data_sha256 == cohort.sha256():
        return (
            "was fitted to these same data, with other rules or inputs. "
            "Its performance is optimistic for anyone who was in that fit."
        )
    return ""
