"""The posterior as tables, and the refusal of chains that have not converged."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from riskbench import InputError
from riskbench.toolkit import FloatArray
from riskbench_eoc.clyde.chains import Draws
from riskbench_eoc.clyde.diagnostics import ess_bulk, ess_tail, r_hat
from riskbench_eoc.clyde.joint import NEW_LEVEL, Joint

MAX_R_HAT = 1.05
MIN_ESS = 100
# The covariates' models have hundreds of parameters and a fifth of the draws, so their worst R-hat is noisy.
MAX_COVARIATE_R_HAT = 1.3

Table = list[dict[str, Any]]


def summarise(joint: Joint, draws: Draws, model: str) -> dict[str, Table]:
    """`coefficients` is the paper's Table 4. An intercept is the log odds at the group's means."""
    hierarchy, parameters = joint.hierarchy, draws.parameters
    terms = [{"term": term, "stratum": group} for term in joint.coefficients for group in joint.groups]
    sites = [{"site": site, "stratum": group} for site in joint.sites for group in joint.groups]
    intercepts = _rows(sites, parameters[..., :1] + parameters[..., hierarchy.by_site.T.ravel()])
    tables = {
        "coefficients": _rows(terms, parameters[..., hierarchy.by_term.T.ravel()]),
        "site_intercepts": [row for row in intercepts if row["site"] != NEW_LEVEL],
        "spreads": _rows([{"between": name} for name in joint.sds], draws.sds),
    }
    covariates = [
        {
            "covariate": name,
            "sampled": len(joint.women.matrix.missing(name)),
            "r_hat": np.fmax.reduce(r_hat(own)),
        }
        for name, own in zip(joint.covariates, draws.covariates, strict=True)
    ]
    _require_convergence([row for table in tables.values() for row in table], covariates, model)
    return {name: table for name, table in (tables | {"covariates": covariates}).items() if table}


def smaller_ess(row: dict[str, Any]) -> float:
    return float(np.minimum(row["ess_bulk"], row["ess_tail"]))


def _require_convergence(parameters: Table, covariates: Table, model: str) -> None:
    faults = [
        f"{', '.join(label for label in row.values() if label and isinstance(label, str))} "
        f"(R-hat {row['r_hat']:.3f}, {smaller_ess(row):.0f} effective draws)"
        for row in sorted(parameters, key=smaller_ess)
        if not (row["r_hat"] <= MAX_R_HAT and smaller_ess(row) >= MIN_ESS)
    ] + [
        f"the model of {row['covariate']} (R-hat {row['r_hat']:.2f})"
        for row in covariates
        if not row["r_hat"] <= MAX_COVARIATE_R_HAT
    ]
    if faults:
        more = f"; and {len(faults) - 3} more" if len(faults) > 3 else ""
        raise InputError(
            f"the chains of {model} have not converged, so there is no spec: {'; '.join(faults[:3])}"
            f"{more}. A parameter needs an R-hat of at most "
            f"{MAX_R_HAT} and {MIN_ESS} effective draws, and a covariate's model an R-hat "
            f"of at most {MAX_COVARIATE_R_HAT}. Raise `warmup` and `draws`"
        )


def _rows(labels: Sequence[dict[str, str]], draws: FloatArray) -> Table:
    if not labels:
        return []
    median, lower, upper = np.quantile(draws, [0.5, 0.025, 0.975], axis=(0, 1))
    columns = {
        "median": median,
        "lower": lower,
        "upper": upper,
        "mean": draws.mean(axis=(0, 1)),
        "sd": draws.std(axis=(0, 1), ddof=1),
        "r_hat": r_hat(draws),
        "ess_bulk": ess_bulk(draws).round(),
        "ess_tail": ess_tail(draws).round(),
    }
    return [
        {**label, **{name: float(values[index]) for name, values in columns.items()}}
        for index, label in enumerate(labels)
    ]
