"""Remarks on a study. A count is kept apart from its words, so that `suppress_below` can hide it."""

from attrs import frozen


@frozen
class Note:
    text: str
    """A whole sentence; with a count, the part before the colon."""
    count: int | None = None

    def sentence(self, hide_count: bool = False) -> str:
        if self.count is None:
            return self.text
        return f"{self.text}: {'count suppressed' if hide_count else format(self.count, ',')}."
