"""Hoeffding trees: the weak learners that run compiled."""
