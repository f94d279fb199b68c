"""Pedigrees as users record them: reading, checking and writing."""
