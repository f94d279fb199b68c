"""Statistical disclosure control: keeps small groups and counts out of the tables."""
