"""Builds the manual as a site: `make docs`.

The pages are plain Markdown, so that they read well in the repository too. What only Sphinx understands is
added here as each page is read: the navigation, the names of example files, and the API reference.
"""

import inspect
import re
from importlib.metadata import version as installed_version
from pathlib import Path

from pygments.lexers.special import TextLexer

import riskbench
import riskbench.testing

project = "riskbench"
release = installed_version("riskbench")
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

# The source is the whole repository, so that a relative link means the same here as there.
root_doc = "docs/index"
include_patterns = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", "docs/**"]
exclude_patterns = [".*", "build"]
myst_heading_anchors = 4

default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "description"
autodoc_typehints_description_target = "documented"
napoleon_numpy_docstring = False
napoleon_use_ivar = True

html_theme = "furo"
html_title = f"riskbench {release}"
html_static_path = ["site.css"]
html_css_files = ["site.css"]
html_copy_source = False
html_show_copyright = False

TITLED_BLOCK = re.compile(r'^```(\w+) title="([^"]+)"$', re.MULTILINE)
# The reference's sections, by the module that defines a name. The first match wins, and "" matches any.
SECTIONS = {
    "Studies and predictions": ("study", "predicting", "parallel", "errors"),
    "Reports and plots": ("report",),
    "Models and specs": ("model", "spec", "config"),
    "Parts of the built-in engines": ("engines",),
    "Metrics": ("metric", "sample", "stats.statistic"),
    "Fitting": ("fit",),
    "Regression": ("stats",),
    "Testing": ("testing",),
    "Data and plugins": ("",),
}
# Users call this one, while its neighbours serve the authors of engines.
MOVED = {"load_model": "model"}


def navigation(index):
    """A group in the sidebar for each heading of the index, with the pages that its table lists."""
    for section in index.split("\n## ")[1:]:
        caption, _, body = section.partition("\n")
        pages = re.findall(r"^\| \[([^]]+)\]\(([^)#]+)\.md\)", body, re.MULTILINE)
        entries = "".join(f"{title} <{path}>\n" for title, path in pages)
        yield f"```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}```"


def reference():
    """An entry for every name in `__all__`."""
    entries = {title: [] for title in SECTIONS}
    for module in (riskbench, riskbench.testing):
        for name in sorted(module.__all__, key=lambda name: (name[0].isupper(), name)):
            value = getattr(module, name)
            home = MOVED.get(name, value.__module__.removeprefix("riskbench."))
            title = next(title for title, prefixes in SECTIONS.items() if home.startswith(prefixes))
            entries[title].append(entry(f"{module.__name__}.{name}", value))
    for title, directives in entries.items():
        yield "\n".join([f"## {title}", "```{eval-rst}", *directives, "```"])


def entry(name, value):
    if inspect.isclass(value):
        has_public_base = any(base.__name__ in riskbench.__all__ for base in value.__mro__[1:])
        bases = "   :show-inheritance:\n" if has_public_base else ""
        return f".. autoclass:: {name}\n   :members:\n{bases}"
    if inspect.isfunction(value):
        return f".. autofunction:: {name}\n"
    return f".. autodata:: {name}\n   :no-value:\n"


def complete_page(app, page, source):
    text = TITLED_BLOCK.sub(r'```{code-block} \1\n:caption: "`\2`"\n', source[0])
    if page == root_doc:
        text = "\n\n".join([text, *navigation(text)])
    elif page == "docs/reference":
        text = "\n\n".join([text, *reference()])
    source[0] = text


def keep_colons(app, what, name, value, options, lines):
    """Napoleon takes whatever precedes a colon for a type. Ours are in the annotations, so give it none."""
    for index, line in enumerate(lines):
        describes_value = (
            lines[index - 1] == "Returns:" if index else what in ("attribute", "property", "data")
        )
        if describes_value:
            lines[index] = re.sub(r"^\s*", r"\g<0>: ", line)


def write_front_door(app, exception):
    redirect = f'<!doctype html><meta http-equiv="refresh" content="0; url={root_doc}.html">\n'
    Path(app.outdir, "index.html").write_text(redirect, "utf-8")


def setup(app):
    app.add_lexer("csv", TextLexer)
    app.connect("source-read", complete_page)
    app.connect("autodoc-process-docstring", keep_colons, priority=400)
    app.connect("build-finished", write_front_door)
