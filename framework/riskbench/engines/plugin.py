"""Registers the built-in engines."""
