"""The study file, the evaluator, inference and results."""
