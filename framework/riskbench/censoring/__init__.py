"""Follow-up to a horizon, and inverse probability of censoring weights (IPCW)."""
