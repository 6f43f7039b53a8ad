"""Backups: one file that restores into SQLite or PostgreSQL."""
