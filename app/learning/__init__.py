"""The log of choices, and what is learned from it."""
