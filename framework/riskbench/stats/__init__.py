"""Numerical routines on arrays, which metrics, engines and fits share."""
