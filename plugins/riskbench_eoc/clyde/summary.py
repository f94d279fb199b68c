"""The posterior as tables, and the refusal of chains that have not converged."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from riskbench import FloatArray, InputError
from riskbench_eoc.clyde.chains import Draws
from riskbench_eoc.clyde.diagnostics import bulk_size, r_hat, tail_size
from riskbench_eoc.clyde.joint import NEW_LEVEL, Joint
from riskbench_eoc.clyde.sheet import Formula

MOST_R_HAT = 1.05
LEAST_EFFECTIVE_DRAWS = 100

Table = list[dict[str, Any]]


def summarise(joint: Joint, draws: Draws) -> dict[str, Table]:
    """`coefficients` is the paper's Table 4. An intercept is the log odds of a woman with her group's means."""
    hierarchy, parameters = joint.hierarchy, draws.parameters
    terms = [{"term": term, "stratum": group} for term in joint.coefficients for group in joint.groups]
    sites = [{"site": site, "stratum": group} for site in joint.sites for group in joint.groups]
    intercepts = _rows(sites, parameters[..., :1] + parameters[..., hierarchy.by_site.T.ravel()])
    return {
        "coefficients": _rows(terms, parameters[..., hierarchy.slopes.T.ravel()]),
        "site_intercepts": [row for row in intercepts if row["site"] != NEW_LEVEL],
        "spreads": _rows([{"between": name} for name in joint.spreads], draws.spreads),
    }


def covariate_table(joint: Joint, draws: Draws) -> Table:
    """How many values of each covariate were sampled, and the worst R-hat in its model."""
    names = [step.name for step in joint.steps if not isinstance(step, Formula)]
    return [
        {"covariate": name, "sampled": len(joint.women.sheet.gaps(name)), "r_hat": np.fmax.reduce(r_hat(own))}
        for name, own in zip(names, draws.covariates, strict=True)
    ]


def require_convergence(tables: Iterable[Table], model: str) -> None:
    failed = [
        row
        for table in tables
        for row in table
        if not (row["r_hat"] <= MOST_R_HAT and min(row["ess_bulk"], row["ess_tail"]) >= LEAST_EFFECTIVE_DRAWS)
    ]
    if failed:
        worst = min(failed, key=lambda row: row["ess_bulk"])
        name = ", ".join(value for value in worst.values() if value and isinstance(value, str))
        raise InputError(
            f"the chains of {model} have not converged, so there is no spec: {len(failed)} parameter(s) have an "
            f"R-hat above {MOST_R_HAT} or under {LEAST_EFFECTIVE_DRAWS} effective draws. The worst is {name} "
            f"(R-hat {worst['r_hat']:.3f}, {min(worst['ess_bulk'], worst['ess_tail']):.0f} effective draws). "
            "Raise `warmup` and `draws`, or drop a term that the data cannot support"
        )


def _rows(labels: Sequence[dict[str, str]], draws: FloatArray) -> Table:
    median, lower, upper = np.quantile(draws, [0.5, 0.025, 0.975], axis=(0, 1))
    columns = {
        "median": median,
        "lower": lower,
        "upper": upper,
        "mean": draws.mean(axis=(0, 1)),
        "sd": draws.std(axis=(0, 1), ddof=1),
        "r_hat": r_hat(draws),
        "ess_bulk": bulk_size(draws).round(),
        "ess_tail": tail_size(draws).round(),
    }
    return [
        {**label, **{name: float(values[index]) for name, values in columns.items()}}
        for index, label in enumerate(labels)
    ]
