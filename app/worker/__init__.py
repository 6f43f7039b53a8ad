"""The worker process, and its schedule."""
