"""Crowd studies: one core, with a thin adapter for each platform."""
