"""The tables of curves and of participants."""
