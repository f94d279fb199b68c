"""What the conformance suites share: small named checks, all of which run before any failure is raised."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Subject = TypeVar("Subject")


class ConformanceError(AssertionError):
    """Raised by a conformance suite, with every check that failed.

    Args:
        subject: What was checked.
        failures: The reason for each failure, by the name of the check. It is kept as an attribute.
    """

    def __init__(self, subject: str, failures: dict[str, str]) -> None:
        super().__init__("\n  ".join([f"{subject} fails:", *(f"{k}: {v}" for k, v in failures.items())]))
        self.failures = failures


def require(holds: object, reason: str) -> None:
    if not holds:
        raise AssertionError(reason)


def run_checks(name: str, checks: Iterable[Callable[[Subject], None]], subject: Subject) -> None:
    """Run each check, and raise one `ConformanceError` for all that fail or crash."""
    failures = {}
    for check in checks:
        try:
            check(subject)
        except AssertionError as error:
            failures[check.__name__] = str(error)
        except Exception as error:
            failures[check.__name__] = f"raised {error!r}"
    if failures:
        raise ConformanceError(name, failures)
