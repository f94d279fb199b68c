"""Registers the built-in fit."""
