"""The logit and its inverse."""

import numpy as np

from riskbench.columns import FloatArray


def logit(risk: FloatArray) -> FloatArray:
    return np.log(risk / (1 - risk))


def expit(log_odds: FloatArray) -> FloatArray:
    risk: FloatArray = 1 / (1 + np.exp(-log_odds))
    return risk
