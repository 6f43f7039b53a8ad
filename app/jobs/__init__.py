"""Background work: the jobs table, and the Huey queue."""
