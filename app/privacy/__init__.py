"""A writer's say over everything that is stored for them."""
