"""Fitting and updating models: each method ends in an ordinary spec."""
