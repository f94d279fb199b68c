"""Reads back what a figure shows."""

import numpy as np


def points(axes):
    return np.vstack([line.get_xydata() for line in axes.lines if line.get_linestyle() == "None"])
