"""Fit files that update a model, and what they write."""

from tests.fit.cohorts import COMPETING, screening

WOMEN = screening().head(50)


def update(method, parent="gail", outcome=COMPETING, **settings):
    return {"method": f"update-{method}", "parent": parent, "outcome": outcome, "settings": settings}


def written(fitted, path):
    fitted.write(path)
    return path
