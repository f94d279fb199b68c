"""Further files, joined to the cohort by id."""
