"""Whether a draft says what its source says. Each check returns the first fault that it finds."""
