"""Convergence diagnostics: R-hat and the effective sample size (ESS).

The definitions are those of Vehtari et al., Bayesian Analysis 2021;16:667-718. Draws have the shape
(chains, draws, parameters).
"""

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from riskbench.toolkit import FloatArray


def r_hat(draws: FloatArray) -> FloatArray:
    """The rank-normalised split R-hat: the larger of the bulk and the folded statistic."""
    folded = np.abs(draws - np.median(draws, axis=(0, 1)))
    return np.maximum(*(_r_hat(_rank_normalised(_split_chains(each))) for each in (draws, folded)))


def ess_bulk(draws: FloatArray) -> FloatArray:
    """The bulk effective sample size, which applies to a median or a mean."""
    return _effective_size(_rank_normalised(_split_chains(draws)))


def ess_tail(draws: FloatArray) -> FloatArray:
    """The tail effective sample size: the smaller of those for the 5th and 95th percentiles."""
    limits = np.quantile(draws, [0.05, 0.95], axis=(0, 1))
    return np.minimum(*(_effective_size(_split_chains(1.0 * (draws <= limit))) for limit in limits))


def _split_chains(draws: FloatArray) -> FloatArray:
    half = draws.shape[1] // 2
    return np.concatenate([draws[:, :half], draws[:, -half:]])


def _rank_normalised(draws: FloatArray) -> FloatArray:
    ranks = rankdata(draws.reshape(-1, draws.shape[2]), axis=0)
    return ndtri((ranks - 3 / 8) / (len(ranks) + 1 / 4)).reshape(draws.shape)


def _variances(draws: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The variance within chains, and the estimate of the marginal variance. NaN for a constant."""
    within = draws.var(axis=1, ddof=1).mean(axis=0)
    within[within < 1e-20] = np.nan
    return within, within * (1 - 1 / draws.shape[1]) + draws.mean(axis=1).var(axis=0, ddof=1)


def _r_hat(draws: FloatArray) -> FloatArray:
    within, marginal = _variances(draws)
    return np.sqrt(marginal / within)


def _effective_size(draws: FloatArray) -> FloatArray:
    chains, length, _ = draws.shape
    within, marginal = _variances(draws)
    spectrum = np.fft.rfft(draws - draws.mean(axis=1, keepdims=True), 2 * length, axis=1)
    covariance = np.fft.irfft(np.abs(spectrum) ** 2, axis=1)[:, :length].mean(axis=0) / length
    correlation = 1 - (within - covariance) / marginal
    correlation[0] = 1
    # Geyer's initial monotone sequence: sums of adjacent autocorrelations are positive and decreasing.
    pairs = correlation[: length // 2 * 2].reshape(length // 2, 2, -1).sum(axis=1)
    time = 2 * np.minimum.accumulate(np.maximum(pairs, 0)).sum(axis=0) - 1
    sizes: FloatArray = chains * length / np.maximum(time, 1 / np.log10(chains * length))
    return sizes
