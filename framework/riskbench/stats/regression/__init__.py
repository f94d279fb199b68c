"""Logistic, Cox and multinomial regression by Newton's method."""
