"""A short way to read a text file in a test."""

from riskbench.data.sources import read_table
from tests.data.building import settings


def read(path, **keys):
    return read_table([path], settings(read=keys))
