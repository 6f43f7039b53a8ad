"""Readers for the public data sets. Serving never imports this package."""
