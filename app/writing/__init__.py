"""The editor's page and API."""
