"""Gather every source's proposals for a target, inflect them, and drop what cannot be offered."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ml.candidates import fit
from ml.candidates.guards import Guards, is_insult, is_part_of, is_whole_word, only_names_for
from ml.candidates.masked_lm import MaskedLanguageModel
from ml.candidates.plain_language import FIXED
from ml.candidates.target import Target
from ml.results import Edit
from ml.text.inflection import head_index, lemmas_by_pos, lemmatize
from ml.text.tokens import token_texts

SOURCES = (
    "plain_language", "wordbook", "wordnet", "ppdb", "phrase2vec", "thesaurus", "synonyms",
    "masked_lm",
)  # fmt: skip
GLOSSARY = "glossary"
LOGGED = "logged"  # wording from a stored list, already inflected
_VETTED = ("plain_language", GLOSSARY, LOGGED)  # the trigram model does not overrule these
_FROM_WORDNET, _FROM_THESAURUS, _FROM_SYNONYMS = 25, 10, 25
_RAREST_ZIPF = 2.3
_CLEAR_MISFIT = -2.2  # log10 of how much rarer it is between these neighbours than by chance


@dataclass
class Candidate:
    lemma: str
    form: str
    text: str  # the form, with the target's capitals
    edit: Edit
    trigram_fit: float
    trigram_score: float
    sources: dict[str, int] = field(default_factory=dict)  # its place in each source's list


def _from_plain_language(target: Target, governed: str) -> list[str]:
    plain = target.resources.plain_language
    listed = plain.replacements(f"{target.lemma} {governed}", "v") if governed else []
    return listed or plain.replacements(target.lemma, target.pos or FIXED)


def _from_wordnet(target: Target) -> list[str]:
    zipf = target.resources.words.zipf
    weights = {
        word: (relation.synonym + 0.5 * (relation.similar + relation.broader) + 0.05) * zipf(word)
        for word, relation in target.relations.items()
        if relation.synonym or relation.similar or relation.broader
    }
    return sorted(weights, key=weights.__getitem__, reverse=True)[:_FROM_WORDNET]


def propose(target: Target, masked_lm: MaskedLanguageModel) -> dict[str, list[str]]:
    resources, phrase, lemma = target.resources, target.slot.phrase, target.lemma
    synonyms = resources.synonyms
    similar = resources.thesaurus.similar(phrase) or resources.thesaurus.similar(lemma)
    return {
        "plain_language": _from_plain_language(target, fit.governed_preposition(target)),
        "wordbook": list(resources.wordbook.wordings(lemma, target.pos)),
        "wordnet": _from_wordnet(target),
        "ppdb": resources.ppdb.propose(phrase, lemma),
        "phrase2vec": resources.phrase2vec.propose(phrase, lemma),
        "thesaurus": list(similar)[:_FROM_THESAURUS],
        "synonyms": synonyms.nearest(
            synonyms.get(lemma), _FROM_SYNONYMS, among=len(synonyms.words)
        ),
        "masked_lm": masked_lm.propose(target.reading),
    }


def is_curated(source: str) -> bool:
    """Whether its words were chosen one by one, and not found by a model."""
    return source == "plain_language" or source not in SOURCES


class Pool:
    """The candidates for one target, keyed by inflected form."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._guards = Guards(target)
        self._governed = fit.governed_preposition(target)
        self._only_names = only_names_for(target)
        self._own_fit = self._trigram_scores(None)[0]
        self._seen: dict[str, Candidate | None] = {}

    def gather(self, proposals: Mapping[str, Iterable[str]]) -> list[Candidate]:
        """Curated sources must come first: a word is judged when it is first met."""
        for source, words in proposals.items():
            for place, word in enumerate(words):
                if shaped := self._shape(word, source):
                    lemma, form = shaped
                    if form not in self._seen or (source in _VETTED and not self._seen[form]):
                        self._seen[form] = self._judge(lemma, form, source)
                    if candidate := self._seen[form]:
                        candidate.sources.setdefault(source, place)
        return [candidate for candidate in self._seen.values() if candidate]

    def _shape(self, word: str, source: str) -> tuple[str, str] | None:
        """The proposal as (lemma, inflected form), or None if it is the wrong kind of word."""
        target = self._target
        pos = target.pos
        if not pos:
            return word, word
        if source == LOGGED:
            return lemmatize(word, pos), word
        if pos == "a" and word.endswith(("ed", "ing")):  # a participle serves as an adjective
            return (word, word) if target.tag == "JJ" else None
        is_lemma = is_curated(source) or source in ("wordbook", "wordnet")
        lemma = word if is_lemma else lemmatize(word, pos)
        head = lemma.split(" ")[head_index(lemma.split(" "), pos)]
        if (
            is_curated(source)
            or target.resources.wordnet.has(lemma, pos)
            or pos in lemmas_by_pos(head)
        ):
            form = fit.inflect(target, lemma) or (lemma if source not in SOURCES else None)
            return (lemma, form) if form else None
        # In these slots another part of speech can fit, and the masked model knows its form.
        is_open_slot = target.tag in ("JJ", "RB", "VBN", "VBG")
        return (word, word) if source == "masked_lm" and is_open_slot else None

    def _judge(self, lemma: str, form: str, source: str) -> Candidate | None:
        target = self._target
        if not (is_curated(source) or self._is_plausible(lemma, form)):
            return None
        # A house rule may ask for a respelling, such as "email" for "e-mail".
        is_rule = source == GLOSSARY and form != target.slot.phrase
        if not (
            self._guards.allow(lemma, form) or (is_rule and not is_insult(target.resources, form))
        ):
            return None
        edit = fit.make_edit(target, lemma, form, self._governed)
        trigram_fit, trigram_score = self._trigram_scores(edit)
        if source not in _VETTED and trigram_fit - min(self._own_fit, 0) < _CLEAR_MISFIT:
            return None
        text = fit.match_case(target.slot.written, form)
        return Candidate(lemma, form, text, edit, trigram_fit, trigram_score)

    def _is_plausible(self, lemma: str, form: str) -> bool:
        target = self._target
        resources, slot = target.resources, target.slot
        words = form.split(" ")
        if self._only_names is not None and lemma not in self._only_names:
            return False
        return (
            all(is_whole_word(resources, word) for word in words)
            and resources.words.zipf(form) >= _RAREST_ZIPF
            and slot.phrase not in words
            and not is_part_of(target, form)
            and target.lemma not in lemma.split(" ")
            and form not in slot.before[-2:] + slot.after[:2]  # "quick and quick"
        )

    def _trigram_scores(self, edit: Edit | None) -> tuple[float, float]:
        """The fit and the log-probability of the edited wording; None scores the target itself."""
        slot, trigram = self._target.slot, self._target.resources.trigram
        edit = edit or Edit(*slot.asked, slot.asked.of(slot.text))
        eaten_left = len(token_texts(slot.text[edit.start : slot.span.start]))
        eaten_right = len(token_texts(slot.text[slot.span.end : edit.end]))
        left = ["<s>", *slot.before[: max(0, len(slot.before) - eaten_left)]][-2:]
        right = slot.after[eaten_right : eaten_right + 2]
        words = token_texts(edit.text.lower())
        if eaten_left and len(words) > 1:  # a mended article is context, not the candidate
            left, words = [*left, words[0]][-2:], words[1:]
        return trigram.fit(left, words, right), trigram.score([*left, *words, *right])
