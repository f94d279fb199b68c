"""The built-in fitting methods."""
