"""No command and no reader can be added without a run from the installed wheel."""

from riskbench import registry
from riskbench.cli import main
from tests.installed.runs import COMMANDS, leaves, samples


def test_every_command_is_run():
    missed = [
        name for name in leaves(main) if not any(f"{line} ".startswith(f"{name} ") for line in COMMANDS)
    ]
    assert missed == [], "add a line to COMMANDS"


def test_every_reader_is_given_a_file(cli, tmp_path):
    for line in COMMANDS:
        if line.startswith(("simulate families", "pedigree convert")):
            cli(*line.split())
    scored = [tmp_path / line.split()[2] for line in COMMANDS if line.startswith("predict")]
    files = [path for path in (*samples(), *scored) if path.is_file()]
    missed = [name for name, reader in registry.readers().items() if not any(map(reader.accepts, files))]
    assert missed == [], "add a file to tests/data/samples"
