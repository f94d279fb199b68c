"""Writing files safely: all or nothing, and never over the user's own."""
