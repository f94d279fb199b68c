"""Proof that a spec was typed right: its examples, what they reach, and its numbers printed back."""
