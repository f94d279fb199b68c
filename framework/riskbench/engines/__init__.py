"""What models share: terms, populations, rates and projection, and the plain engines built on them."""
