"""Sentences, tokens, protected spans, inflection and readability. Needs no trained model."""
