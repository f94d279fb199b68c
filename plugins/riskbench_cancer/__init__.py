"""The inputs that the bundled models of breast and ovarian cancer share."""

from pathlib import Path

from riskbench import hookimpl


@hookimpl
def riskbench_vocabulary() -> list[Path]:
    return [Path(__file__).with_name("vocabulary.yaml")]
