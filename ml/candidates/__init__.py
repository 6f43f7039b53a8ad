"""Where replacements come from, one file per source, and what keeps misfits out."""
