"""What models share: terms, populations, rates and projection, and the built-in engines."""
