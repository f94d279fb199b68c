"""The figures of a report, as functions from results to a matplotlib Figure."""
