"""Families simulated from the genetics of the pedigree model."""
