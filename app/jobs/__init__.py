"""Background work: the jobs table, the Huey queue, the schedule and the worker."""
