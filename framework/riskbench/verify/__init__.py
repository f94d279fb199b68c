"""Proof that a spec was typed right: its examples, their coverage, and its numbers printed back."""
