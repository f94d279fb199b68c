"""Small pedigree files and tables, written as changes to one valid family."""

import io
from pathlib import Path

import pandas as pd

from riskbench_boadicea.records.checks import check
from riskbench_boadicea.records.decoding import read_texts
from riskbench_boadicea.records.formats import FORMATS
from riskbench_boadicea.records.service import check_service

TRIO = {
    "dad": {"sex": "M", "age": 70, "born": 1940},
    "mum": {"sex": "F", "age": 68, "born": 1942},
    "ann": {"sex": "F", "age": 40, "born": 1970, "father": "dad", "mother": "mum", "target": 1},
}
SISTER = {"sex": "F", "age": 40, "born": 1970, "father": "dad", "mother": "mum"}


def lines(family="F1", layout="canrisk2", **changes):
    people = {name: {**TRIO.get(name, {}), **changes.get(name, {})} for name in {**TRIO, **changes}}
    rows = [{"family": family, "name": "NA", "id": name, **person} for name, person in people.items()]
    return [
        "\t".join(
            ":".join(str(row.get(part, 0)) for part in field.split(":")) for field in FORMATS[layout].fields
        )
        for row in rows
    ]


def text(*families, layout="canrisk2", header=()):
    form = FORMATS[layout]
    titles = ("##" if form.canrisk else "") + "\t".join(form.titles)
    people = [line for family in families or [lines(layout=layout)] for line in family]
    return "\n".join([form.first_line, *header, titles, *people]) + "\n"


def records(content):
    return check_service(check(read_texts({"a.txt": content})))


def codes(content):
    return {fault.code for fault in records(content).faults.found}


def frame(csv):
    return pd.read_csv(io.StringIO(csv), skipinitialspace=True)


def per_target(cli, content):
    Path("a.txt").write_text(content)
    shown = cli("pedigree", "convert", "a.txt", "--per-target", "--out", "out")
    return shown, Path("out/1_F1_ann.canrisk").read_text()
