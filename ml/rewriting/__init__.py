"""Rewriting sentences to a grade: the estimator, the simplifier and the meaning checks."""
