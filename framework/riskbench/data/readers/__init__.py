"""The built-in readers, one family of formats to a module."""
