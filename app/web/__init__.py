"""What every route shares: errors, guards, pages and health."""
