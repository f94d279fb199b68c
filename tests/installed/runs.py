"""The command lines that are run from an installed wheel. `test_runs.py` fails if they miss anything."""

from pathlib import Path

import click

FILES = Path(__file__).with_name("files")
SAMPLES = Path(__file__).parents[1] / "data" / "samples"

_FAMILIES = "families/cohort.csv --map families/study.yaml"
_ICARE = "--formula formula.txt --log-odds-ratios log_odds.json --reference reference.csv"

# Each with a file that it writes. They run in this order, in a copy of FILES.
COMMANDS = {
    "--version": None,
    "models": None,
    "models gail": None,
    "check gail --quick": None,
    "demo --out demo": "demo/ovarian/results.csv",
    "simulate bcsc --size 1500 --out bcsc": "bcsc/cohort.csv",
    "simulate ovarian --size 600 --out ovarian": "ovarian/study.yaml",
    "simulate families --size 10 --out families": "families/cohort.csv",
    "evaluate bcsc/study.yaml --out results": "results/tables/flow.csv",
    "predict gail bcsc/cohort.csv --out gail.csv": "gail.csv",
    "fit cox.yaml --out cox-model.yaml": "cox-model-fit/coefficients.csv",
    "fit clyde.yaml --out clyde-model.yaml": "clyde-model.yaml",
    "new spec mine": "mine.yaml",
    "new plugin clinic": "clinic/pyproject.toml",
    "new schema": "spec.schema.json",
    "new study bcsc/cohort.csv --model gail --out draft.yaml": "draft.yaml",
    f"pedigree check {_FAMILIES} --out checked": "checked/faults.csv",
    f"pedigree impute {_FAMILIES} --out imputed": "imputed/cohort.csv",
    f"pedigree convert {_FAMILIES} --out families.canrisk": "families.canrisk",
    f"pedigree convert {_FAMILIES} --out families.bwa": "families.bwa.changes.csv",
    f"pedigree convert {_FAMILIES} --per-target --targets all --out targets": "targets/changes.csv",
    "predict boadicea families.canrisk --out canrisk.csv": "canrisk.csv",
    "predict boadicea families.bwa --out bwa.csv": "bwa.csv",
    "more-snps ovarian/study.yaml --target 0.72 --repeats 2 --out roc": "roc/target_roc.csv",
    f"import icare {_ICARE} --incidence incidence.csv --outcome breast_cancer --out icare.yaml": "icare.yaml",
}


def samples() -> list[Path]:
    """One made-up cohort in every format. The study file beside them gives the same results for each."""
    return sorted(SAMPLES.glob("cohort.*"))


def leaves(command: click.Command, words: tuple[str, ...] = ()) -> dict[str, click.Command]:
    """Each command below a group, by the words that run it."""
    if not isinstance(command, click.Group):
        return {" ".join(words): command}
    context = click.Context(command)
    return {
        line: leaf
        for name in command.list_commands(context)
        for line, leaf in leaves(command.get_command(context, name), (*words, name)).items()
    }
