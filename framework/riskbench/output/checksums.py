"""How riskbench knows its own output: by lists of checksums that it keeps beside the files.

A report's list is its `checksums.txt`. Any other file is in a hidden list in its own folder. That list holds
a hash of each name in place of the name, which may be a patient's.
"""

import hashlib
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from riskbench.output.drafts import drafts_of

REPORT_LIST = "checksums.txt"
HIDDEN_LIST = ".riskbench-checksums"

_LINE = re.compile(rb"^([0-9a-f]{64})  ([\w./-]+)$", re.MULTILINE)
# Strict, since a user may have a checksums.txt too, and since the files that it names may be removed.
_OF_A_REPORT = re.compile(
    rb"\w{64}  report\.html\n\w{64}  results\.csv\n(\w{64}  (tables|figures)/[\w-]+\.\w+\n)*"
)


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def is_report_list(content: bytes) -> bool:
    return bool(_OF_A_REPORT.fullmatch(content))


@frozen
class ChecksumList:
    path: Path

    @classmethod
    def of(cls, file: Path, report: Path | None) -> "ChecksumList":
        """The list in which a file belongs, when `report` is the folder of a report."""
        inside = report and report in (file.parent, file.parent.parent)
        return cls(report / REPORT_LIST if report and inside else file.with_name(HIDDEN_LIST))

    @property
    def hidden(self) -> bool:
        return self.path.name == HIDDEN_LIST

    def key(self, file: Path) -> str:
        return (
            sha256(os.fsencode(file.name)) if self.hidden else file.relative_to(self.path.parent).as_posix()
        )

    def read(self) -> dict[str, set[str]]:
        """The checksums under each key. A run that was killed left its own in a draft of the list."""
        found: dict[str, set[str]] = {}
        for version in (self.path, *drafts_of(self.path)):
            with suppress(OSError):
                if (content := version.read_bytes()) and (self.hidden or is_report_list(content)):
                    for checksum, key in _LINE.findall(content):
                        found.setdefault(key.decode(), set()).add(checksum.decode())
        return found

    def text(self, contents: Mapping[Path, bytes]) -> bytes:
        """The list once these files are written. A hidden list keeps the folder's other files."""
        lines = [(self.key(file), sha256(content)) for file, content in contents.items()]
        if self.hidden:
            others = {self.key(file) for file in self.path.parent.iterdir()} - {key for key, _ in lines}
            kept = [(key, each) for key, found in self.read().items() if key in others for each in found]
            lines = sorted(lines + kept)
        return "".join(f"{checksum}  {key}\n" for key, checksum in lines).encode()

    def unedited(self) -> list[Path]:
        """The files of a report that are still as it wrote them."""
        files = {self.path.parent / key: found for key, found in self.read().items()}
        return [
            file for file, found in files.items() if file.is_file() and sha256(file.read_bytes()) in found
        ]
