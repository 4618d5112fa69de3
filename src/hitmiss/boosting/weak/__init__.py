"""Weak learners written in Python: users' own, river's, and simulated ones."""

NEGLIGIBLE = 1e-12  # a smaller weight teaches nothing
