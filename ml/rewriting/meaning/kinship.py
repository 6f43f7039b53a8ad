"""Which words can stand for each other in a rewrite, and which say the opposite."""

import gzip
import json
import os.path
from functools import lru_cache

from ml.paths import model_file
from ml.resources import Resources
from ml.rewriting.meaning.reading import lemma_of

REWORDINGS = "rewordings.json.gz"
_CLOSE_SYNONYMS, _CLOSE_PARAPHRASES = 0.5, 0.55  # cosines
_TERM_ZIPF = 3.4
_TERM_TOPICS = (5, 8, 20, 27)  # WordNet's files of animals, body parts, plants and substances
# Words that a rewrite takes on or sheds with its grammar.
_LIGHT = frozenset(
    """get make take give go come put use thing way people person someone something anyone anything
    everyone part kind type call name mean happen like include example say able need time place lot
    well still really please sure regard respect order term basis case fact number amount level
    due result cause provide involve note addition additionally furthermore moreover currently
    respectively particular specific certain various hereby herein thereof thereby purpose manner
    accordance pursuant course occur constitute conduct perform carry undertake relate concern
    know follow work help let show keep back instead later together around along inside down away
    today already locate situate contain consist comprise feature possess range opt notably
    literally actually indeed simply basically highly etc variety
    true exist represent compare same originally finally variously altogether overall
    consequently subsequently thereafter accordingly nevertheless nonetheless whilst period duration
    respective relation base become form find present serve span rather design derive implement
    deliver eventually""".split()
)


def sense_token(name: str) -> str:
    """How the table of rewordings spells a sense, such as negation."""
    return f"<{name}>"


class Kinship:
    """All arguments are lemmas, as `lemma_of` gives them."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        learned = json.loads(gzip.decompress(model_file(resources.folder, REWORDINGS).read_bytes()))
        self._reworded = {word: frozenset(plainer) for word, plainer in learned.items()}
        self.opposites = lru_cache(maxsize=5_000)(self._opposites)
        self._listed = lru_cache(maxsize=500)(self._list)

    def implies(self, word: str, sense: str) -> bool:
        """Whether rewrites spell the word out with this sense, as "bereft" becomes "with no"."""
        return sense_token(sense) in self._reworded.get(word, ())

    def reworded(self, word: str) -> list[str]:
        return [plain for plain in self._reworded.get(word, ()) if plain.isalpha()]

    def is_term(self, word: str) -> bool:
        """A rare name for a substance, a living thing or a part of one."""
        wordnet = self._resources.wordnet
        if self._resources.words.zipf(word) > _TERM_ZIPF or wordnet.has(word, "var"):
            return False
        return wordnet.topic(word, "n") in _TERM_TOPICS

    def is_light(self, word: str) -> bool:
        return word in _LIGHT

    def are_kin(self, hard: str, plain: str) -> bool:
        if hard == plain or plain in self._reworded.get(hard, ()):
            return True
        if plain in self.opposites(hard):
            return False
        if plain in self._listed(hard):
            return True
        stem = len(os.path.commonprefix([hard, plain]))  # noqa: RUF071 (these are no paths)
        if stem >= 6 or stem >= max(min(len(hard), len(plain)) - 1, 3):
            return True
        synonyms, paraphrases = self._resources.synonyms, self._resources.ppdb.vectors
        return bool(
            synonyms.get(hard) @ synonyms.get(plain) > _CLOSE_SYNONYMS
            or paraphrases.get(hard) @ paraphrases.get(plain) > _CLOSE_PARAPHRASES
        )

    def _list(self, word: str) -> frozenset[str]:
        """The lemmas in the wordbook's wordings for a word."""
        wordings = (w for pos in "nvar" for w in self._resources.wordbook.wordings(word, pos))
        return frozenset(lemma_of(part) for wording in wordings for part in wording.split())

    def _opposites(self, word: str) -> frozenset[str]:
        found = set(self._resources.opposites.get(word, ()))
        found.update(*(self._resources.wordnet.opposites(word, pos) for pos in "nvar"))
        found.update(prefix + word for prefix in ("un", "non"))
        return frozenset(found)
