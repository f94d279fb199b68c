"""`riskbench more-snps`."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from riskbench.toolkit import OutPath, force_option

if TYPE_CHECKING:
    from riskbench.toolkit import FloatArray


@click.command("more-snps")
@click.argument("study", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--model", help="A model's name in the study. Default: the last.")
@click.option("--target", default=0.75, show_default=True, help="The AUC to reach.")
@click.option("--frequency", default=0.2, show_default=True, help="Of each SNP's allele, among controls.")
@click.option("--log-odds-ratio", default=0.15, show_default=True, help="Of one allele.")
@click.option("--repeats", type=click.IntRange(1, 10_000), default=100, show_default=True)
@click.option("--out", type=OutPath(file_okay=False), help="A folder for the ROC curves.")
@force_option
def command(study: Path, model: str | None, out: Path | None, force: bool, **snps: Any) -> None:
    """Find how many more SNPs would raise a model's AUC to a target."""
    import numpy as np
    import pandas as pd

    from riskbench import InputError
    from riskbench.toolkit import comparisons_of, csv_text, logit, write_files
    from riskbench_eoc.more_snps import more_snps

    comparison = comparisons_of(study)[0]
    models, cohort = comparison.everyone.samples, comparison.cohort
    model = model or list(models)[-1]
    if model not in models:
        raise InputError(f"{study} has no model {model!r}; use one of: {', '.join(models)}")
    if comparison.outcome.time is not None:
        raise InputError(f"{study}: this needs cases and controls, an outcome without follow-up times")
    sample, is_score = models[model], comparison.everyone.kinds[model] == "score"
    in_order = np.argsort(sample.follow_up.rows)
    with np.errstate(divide="ignore"):
        log_odds = sample.risk if is_score else logit(sample.risk)
    found = more_snps(
        (log_odds if sample.ranked_by is None else sample.ranked_by)[in_order],
        sample.event[in_order],
        weight=sample.weight[in_order] if sample.follow_up.weighted else None,
        strata=None if sample.strata is None else sample.strata[in_order] - 1,
        seed=comparison.study.seed,
        fewest=comparison.limits.fewest,
        **snps,
    )
    low, high = found.interval
    summary = (
        f"From an AUC of {found.auc:.3f}, {model} needs on average {found.mean:.0f} more SNPs "
        f"(95% of repeats: {low:.0f} to {high:.0f}) to reach {snps['target']:g}."
    )
    click.echo(f"{summary} These data are simulated." if cohort.simulated else summary)
    if out:
        curves = {model: found.roc, f"with {found.counts[0]} simulated SNPs": found.target_roc}
        table = pd.concat(pd.DataFrame({"curve": name, **curve}) for name, curve in curves.items())
        files = {out / "target_roc.csv": csv_text(table), out / "target_roc.svg": _figure(curves)}
        write_files(files, [study, *cohort.sources], force=force)
        click.echo(f"Wrote {' and '.join(map(str, files))}")


def _figure(curves: Mapping[str, Mapping[str, FloatArray]]) -> str:
    from matplotlib.figure import Figure

    from riskbench.toolkit import svg_text

    figure = Figure((5, 5), layout="constrained")
    axes = figure.add_subplot(xlabel="1 − specificity", ylabel="Sensitivity")
    axes.plot([0, 1], [0, 1], ":", color="grey")
    lines = [axes.plot(each["false_positive_rate"], each["sensitivity"])[0] for each in curves.values()]
    axes.legend(lines, [name.replace("$", r"\$") for name in curves], loc="lower right")
    return svg_text(figure, "target_roc")
