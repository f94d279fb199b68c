"""Harrell's or Uno's C with its error, by the survival package. Arguments: CSV file, horizon and metric."""

import json
import sys
import time

import pandas as pd
from survival.r import Surv, concordancefit

path, horizon, metric = sys.argv[1:]
cohort = pd.read_csv(path)
start = time.perf_counter()
fit = concordancefit(
    Surv(cohort.time.to_numpy(), (cohort.status == 1).to_numpy(dtype=int)),
    cohort.risk_a.to_numpy(),
    ymax=float(horizon),
    timewt={"c_harrell": "n", "c_uno": "n/G2"}[metric],
    reverse=True,
    timefix=False,
)
seconds = time.perf_counter() - start
print(json.dumps({"seconds": seconds, "estimate": [fit.concordance], "se": [fit.var**0.5]}))
