"""Grading and rewriting sentences: at once, or as a job for the worker."""
