"""Quantiles and tails of the t distribution, and Wilson's interval for a proportion."""

import math

# With up to three counted, Wilson's limit lies too far from 0, and a Poisson limit takes its place
# (Brown, Cai and DasGupta 2001).
FEW_COUNTED = 3.5


def t_quantile(confidence: float, freedom: float = math.inf) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.5 + confidence / 2))


def t_tails(t: float, freedom: float) -> float:
    from scipy.special import stdtr

    return 2 * float(stdtr(freedom, -t))


def wilson_interval(share: float, size: float, quantile: float) -> tuple[float, float]:
    return _lower_limit(share, size, quantile), 1 - _lower_limit(1 - share, size, quantile)


def _lower_limit(share: float, size: float, quantile: float) -> float:
    from scipy.special import gammaincinv, ndtr

    pull = quantile * quantile / size
    limit = (share + pull / 2 - math.sqrt(pull * share * (1 - share) + pull * pull / 4)) / (1 + pull)
    if 0 < share * size < FEW_COUNTED:
        limit = min(limit, float(gammaincinv(share * size, 2 * float(ndtr(-quantile)))) / size)
    return min(max(limit, 0), share)
