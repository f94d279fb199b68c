"""Reads the rows of a table as tuples."""


def rows(table, *columns):
    return list(table[list(columns)].itertuples(index=False, name=None))
