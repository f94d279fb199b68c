"""A model's spec: its schema, its tables, and where it is found."""
