"""The bundled models, each loaded on first use, so a recipe can run before later ones exist."""

from functools import cached_property
from pathlib import Path

from ml.candidates.phrase2vec import Phrase2Vec
from ml.candidates.plain_language import PlainLanguage
from ml.candidates.ppdb import Ppdb
from ml.candidates.thesaurus import Thesaurus
from ml.candidates.trigram import Trigram
from ml.candidates.wordbook import WORDBOOK, Wordbook
from ml.candidates.wordnet import WordNet
from ml.lexicon.replacements import REPLACEMENTS, Replacements
from ml.lexicon.vectors import Vectors
from ml.lexicon.words import Words
from ml.paths import model_file


class Resources:
    def __init__(self, folder: Path, ppdb_table: Path | None = None) -> None:
        self.folder = folder
        self._ppdb_table = ppdb_table

    def load_all(self) -> None:
        for name, member in vars(Resources).items():
            if isinstance(member, cached_property):
                getattr(self, name)

    @cached_property
    def words(self) -> Words:
        return Words(self.folder / "words.npz")

    @cached_property
    def wordnet(self) -> WordNet:
        return WordNet(self.folder / "wordnet.json.gz")

    @cached_property
    def ppdb(self) -> Ppdb:
        return Ppdb(Vectors.load(self.folder / "ppdb.npz"), self._ppdb_table)

    @cached_property
    def phrase2vec(self) -> Phrase2Vec:
        return Phrase2Vec(Vectors.load(self.folder / "phrase2vec.npz"))

    @cached_property
    def synonyms(self) -> Vectors:
        return Vectors.load(self.folder / "synonyms.npz")

    @cached_property
    def replacements(self) -> Replacements:
        return Replacements(model_file(self.folder, REPLACEMENTS), self.synonyms)

    @cached_property
    def thesaurus(self) -> Thesaurus:
        return Thesaurus(self.folder / "thesaurus.npz")

    @cached_property
    def trigram(self) -> Trigram:
        return Trigram(self.folder / "trigram.klm")

    @cached_property
    def plain_language(self) -> PlainLanguage:
        return PlainLanguage(self.folder / "plain_language.txt")

    @cached_property
    def wordbook(self) -> Wordbook:
        return Wordbook(model_file(self.folder, WORDBOOK))

    def _lines(self, name: str) -> list[str]:
        lines = model_file(self.folder, name).read_text("utf-8").splitlines()
        return [line for line in lines if not line.startswith("#")]

    @cached_property
    def opposites(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for line in self._lines("opposites.txt"):
            sides = [side.split() for side in line.split("/")]
            for words, others in (sides, sides[::-1]):
                for word in words:
                    found.setdefault(word, set()).update(others)
        return found

    @cached_property
    def safe_swaps(self) -> frozenset[str]:
        """Each as "old>new"."""
        entries = (line.split(": ") for line in self._lines("safe_swaps.txt"))
        return frozenset(f"{old}>{new}" for old, listed in entries for new in listed.split(", "))

    @cached_property
    def insults(self) -> frozenset[str]:
        return frozenset(word for line in self._lines("insults.txt") for word in line.split())
