"""Which words and phrases are hard."""
