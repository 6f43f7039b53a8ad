"""House terms, for the team and for each writer."""
