"""Reads back a written report."""

import re
from html import unescape

QUICK = {"metrics": ["eo_ratio"], "subgroups": []}


def files(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def text_of(report):
    return unescape(re.sub(r"<[^>]*>", " ", report.read_text()))
