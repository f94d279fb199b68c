"""The report as one HTML page that needs no other file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from riskbench.report.figures.sheet import svg_text
from riskbench.report.layout import layout
from riskbench.report.sections import performance, population
from riskbench.report.sections.blocks import Block, Blocks, Cautions, Plot, Table, Text
from riskbench.report.wording import estimand, title_of
from riskbench.study.results import Results
from riskbench.study.summary import Grid

_SECTIONS = {
    "Summary": performance.summary,
    "Calibration": performance.calibration,
    "Subgroups": performance.subgroups,
    "Discrimination": performance.discrimination,
    "Reclassification": performance.reclassification,
    "Clinical use": performance.decisions,
    "Incidence": performance.incidence,
    "Sensitivity analyses": performance.variations,
    "Flow": population.flow,
    "Follow-up": population.follow_up,
    "Characteristics": population.characteristics,
    "Missing data": population.missing_data,
    "Codes": population.codes,
    "Small groups": population.withheld,
    "Methods": population.how,
    "Curves by subgroup": performance.subgroup_curves,
    "Provenance": population.provenance,
}


class Page(NamedTuple):
    html: str
    figures: dict[str, str]
    """Each figure's SVG, under a name that is safe for a file."""


def render(results: Results) -> Page:
    figures: dict[str, str] = {}

    def inline(plot: Plot) -> Markup:
        name = _slug(plot.name)
        while name in figures:
            name += "-2"
        figures[name] = svg_text(plot.figure, name)
        return Markup(figures[name])

    environment = Environment(
        loader=PackageLoader("riskbench.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "slug": _slug,
        "inline": inline,
        "kind": lambda block: type(block).__name__,
        "layout": layout,
    }
    sections = {title: list(_shown(write(results))) for title, write in _SECTIONS.items()}
    html = environment.get_template("report.html").render(
        title=title_of(results),
        note=results.study.note,
        simulated=any(each.simulated for each in results.analyses),
        headlines=results.headlines,
        estimand=estimand(results),
        sections={title: blocks for title, blocks in sections.items() if blocks},
    )
    return Page(html, figures)


def _slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:80].strip("-")


def _shown(blocks: Blocks) -> Iterator[Block]:
    """Without what is empty. A figure with nothing to show becomes its message."""
    for block in blocks:
        match block:
            case Table(grid=Grid(rows=[])):
                pass
            case Cautions(by_model=cautions) if not cautions:
                pass
            case Plot(figure=figure) if figure.get_label():
                yield Text(str(figure.get_label()), block.title)
            case _:
                yield block
