"""Remarks on a study. Figures are kept apart from the words, so that `suppress_below` can hide them."""

from attrs import frozen

SUPPRESSED = "suppressed: it would reveal a small count"


@frozen
class Note:
    text: str
    """A whole sentence; with a count, the part before the colon."""
    count: int | None = None
    estimates: str = ""
    """A further sentence that gives results for everyone."""

    def sentence(self, hide_count: bool = False, hide_estimates: bool = False) -> str:
        if self.count is None:
            return self.text if hide_estimates else f"{self.text} {self.estimates}".strip()
        return f"{self.text}: {'count suppressed' if hide_count else format(self.count, ',')}."
