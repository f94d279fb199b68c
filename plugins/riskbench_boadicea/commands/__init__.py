"""The commands under `riskbench pedigree`."""
