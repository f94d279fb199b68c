"""Clyde's method: a hierarchical logistic model whose missing covariates are sampled with it."""
