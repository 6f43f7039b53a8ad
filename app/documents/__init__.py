"""Files in and out, saved documents, and their reports."""
