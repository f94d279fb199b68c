"""Everything between a researcher's own export and checked arrays."""
