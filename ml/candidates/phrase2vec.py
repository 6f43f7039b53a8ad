"""Neighbours in phrase2vec, where a listed phrase has a vector of its own."""

from ml.lexicon.vectors import Vectors

_COUNT = 12


class Phrase2Vec:
    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors

    def propose(self, phrase: str, lemma: str) -> list[str]:
        # The mean of an unlisted phrase's words would only find those words again.
        known = [form for form in (phrase, lemma) if form in self.vectors]
        return self.vectors.nearest(self.vectors.get(*known), _COUNT) if known else []
