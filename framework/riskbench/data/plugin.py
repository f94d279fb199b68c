"""Registers the built-in data."""
