"""The ranker's features: all of Par4Sim's section 5.1, the masked model's view, and WordNet's."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from ml.candidates.masked_lm import FRAMINGS, MaskedLanguageModel
from ml.candidates.pool import SOURCES, Candidate
from ml.candidates.target import Target
from ml.candidates.wordnet import Relation
from ml.lexicon.vectors import Floats, lemma_vector, top_indices, unit
from ml.ranking.listings import listing_columns
from ml.ranking.pairs import Columns, column, cosines, pair_columns, stack
from ml.ranking.precedents import precedent_columns
from ml.resources import Resources
from ml.text.inflection import lemmas_by_pos
from ml.trees import Trees

# Raise it whenever a feature changes, so that stored features are computed again. A column added
# at the end needs no raise: older trees never read it, and older lists count it as unknown.
FEATURE_VERSION = 1

_CONTEXT_WORDS = 30  # of the masked model's best, which stand for the sense in this sentence
_DOCUMENT_REACH = 10_000
_WORST_PPDB1_COST = 40.0
_PLACED = [source for source in SOURCES if source != "wordbook"]  # its columns come last
_RELATIVE = (
    "synonym_cosine", "ppdb_cosine", "phrase2vec_cosine", "paraphrase_score", "paired", "glossed",
    "sense_cosine", "agreement", "trigram_score", "trigram_fit",
)  # fmt: skip


class Features:
    def __init__(self, resources: Resources, masked_lm: MaskedLanguageModel) -> None:
        self._resources = resources
        self._masked_lm = masked_lm
        self._paraphrase, self._simplification = (
            Trees.from_bytes((resources.folder / f"{name}.txt.gz").read_bytes())
            for name in ("paraphrase", "simplification")
        )

    def columns(self, target: Target, candidates: Sequence[Candidate]) -> Columns:
        forms = [candidate.form for candidate in candidates]
        columns = pair_columns(self._resources, target.slot.phrase, forms)
        columns |= self._ppdb_scores(target, candidates, stack(columns))
        columns |= self._masked_model(target, forms)
        columns |= self._lexical(target, candidates)
        columns |= self._context(target, candidates)
        columns |= self._meaning(target, candidates, columns)
        for source in _PLACED:
            columns[f"from_{source}"] = column([c.sources.get(source, 99) for c in candidates])
        columns["sources"] = column([len(c.sources.keys() & _PLACED) for c in candidates])
        for name in _RELATIVE:
            known = np.nan_to_num(columns[name], nan=-99)
            columns[f"{name}_behind_best"] = columns[name] - known.max()
        lemmas = [candidate.lemma for candidate in candidates]
        columns |= precedent_columns(self._resources, target.lemma, lemmas)
        return columns | listing_columns(target, candidates, columns)

    def _ppdb_scores(
        self, target: Target, candidates: Sequence[Candidate], pairs: Floats
    ) -> Columns:
        """The trained scores, replaced by those in a user's own files where these have the pair."""
        ppdb = self._resources.ppdb
        paraphrase = self._paraphrase.predict(pairs)
        lemmas = np.stack([ppdb.vectors.mean([c.form, c.lemma]) for c in candidates])
        scores = {
            "ppdb2_score": paraphrase.copy(),
            "ppdb1_score": cosines(lemmas, ppdb.vectors.mean([target.slot.phrase, target.lemma])),
            "paraphrase_score": paraphrase,
            "simplification_score": self._simplification.predict(pairs),
        }
        own = ppdb.own_pairs(target.lemma) | ppdb.own_pairs(target.slot.phrase)
        for row, candidate in enumerate(candidates):
            if given := own.get(candidate.form) or own.get(candidate.lemma):
                # The ranker was trained on a cosine, so the cost is turned to run the same way.
                ppdb1 = None if given.ppdb1 is None else max(0, 1 - given.ppdb1 / _WORST_PPDB1_COST)
                paraphrase_score = given.ppdb2 if given.paraphrase is None else given.paraphrase
                values = (given.ppdb2, ppdb1, paraphrase_score, given.simplification)
                for name, value in zip(scores, values, strict=True):
                    if value is not None:
                        scores[name][row] = value
        return scores

    def _masked_model(self, target: Target, forms: list[str]) -> Columns:
        found = [self._masked_lm.row(form) for form in forms]
        rows = [row for row, _ in found]
        whole = np.array([is_whole for _, is_whole in found])
        own_row, _ = self._masked_lm.row(target.slot.phrase)
        columns: Columns = {}
        for framing, log_probs in zip(FRAMINGS, target.reading.log_probs, strict=True):
            # The target takes most of the mass when it is one piece. Share out the rest.
            rest = math.log(max(1e-6, 1 - math.exp(log_probs[own_row])))
            scores = log_probs[rows] - rest
            columns[framing] = np.where(whole, scores, np.float32(math.nan))
            columns[f"{framing}_first_piece"] = scores
            ordered = np.sort(log_probs)
            places = len(ordered) - np.searchsorted(ordered, log_probs[rows])
            columns[f"{framing}_place"] = np.where(whole, places, math.nan).astype(np.float32)
        columns["both"] = columns["paired_first_piece"] + columns["glossed_first_piece"]
        return columns

    def _lexical(self, target: Target, candidates: Sequence[Candidate]) -> Columns:
        wordnet, thesaurus = self._resources.wordnet, self._resources.thesaurus
        relations = [target.relations.get(c.lemma, Relation()) for c in candidates]
        columns = {
            f"wordnet_{kind}": column([getattr(relation, kind) for relation in relations])
            for kind in vars(Relation())
        }

        def similar_in_wordnet(lemma: str) -> int:
            return sum(
                len(wordnet.synsets[s].lemmas) - 1 for s in wordnet.senses(lemma, target.pos)
            )

        def part_of_speech_share(candidate: Candidate) -> float:
            lemmas = lemmas_by_pos(candidate.form)
            usage = {p: wordnet.usage(lemmas.get(p, candidate.lemma), p) for p in "nvar"}
            total = sum(usage.values())
            return usage.get(target.pos, 0) / total if total else math.nan

        own_similar = thesaurus.similar(target.slot.phrase)
        theirs = [thesaurus.similar(candidate.form) for candidate in candidates]
        topic = wordnet.topic(target.lemma, target.pos)
        for_target = {
            "target_wordnet_count": similar_in_wordnet(target.lemma),
            "target_thesaurus_count": len(own_similar),
            "target_topic": math.nan if topic is None else topic,
            "target_zipf": self._resources.words.zipf(target.slot.phrase),
            "target_synonyms": sum(r.synonym for r in target.relations.values()),
            "target_senses": len(wordnet.senses(target.lemma, target.pos)),
            "target_is_listed": any("plain_language" in c.sources for c in candidates),
            "target_pos": "nvar".find(target.pos or "?"),
            "target_words": target.slot.phrase.count(" ") + 1,
        }
        columns |= {name: column([value] * len(candidates)) for name, value in for_target.items()}
        return columns | {
            "wordnet_count": column([similar_in_wordnet(c.lemma) for c in candidates]),
            "same_topic": column([wordnet.topic(c.lemma, target.pos) == topic for c in candidates]),
            "pos_share": column([part_of_speech_share(c) for c in candidates]),
            "thesaurus_count": column([len(similar) for similar in theirs]),
            "thesaurus_shared": column([own_similar.get(c.form, 0) for c in candidates]),
            "thesaurus_overlap": column([len(own_similar.keys() & t.keys()) for t in theirs]),
        }

    def _context(self, target: Target, candidates: Sequence[Candidate]) -> Columns:
        slot, vectors = target.slot, self._resources.phrase2vec.vectors
        rows = np.stack([vectors.get(c.lemma, c.form) for c in candidates])
        own = slot.phrase.split(" ")
        start, end = slot.span
        nearby = slot.text[max(0, start - _DOCUMENT_REACH) : end + _DOCUMENT_REACH]
        document = Counter(re.findall(r"[a-z'-]+", nearby.lower()))
        return {
            "sentence_cosine": cosines(rows, vectors.mean([*slot.before, *own, *slot.after])),
            "window_cosine": cosines(
                rows, vectors.mean([slot.previous_word, *own, slot.next_word])
            ),
            "document_count": column([document[c.form] for c in candidates]),
            "trigram_fit": column([c.trigram_fit for c in candidates]),
            "trigram_score": column([c.trigram_score for c in candidates]),
            "takes_next_word": column([c.edit.end > slot.asked.end for c in candidates]),
        }

    def _meaning(self, target: Target, candidates: Sequence[Candidate], known: Columns) -> Columns:
        """Nearness to the sense in this sentence, for words that the masked model cannot spell."""
        synonyms, words = self._resources.synonyms, self._masked_lm.roberta.words
        own = lemma_vector(synonyms, target.lemma)
        rows = np.stack([lemma_vector(synonyms, c.lemma) for c in candidates])
        log_probs = target.reading.log_probs.mean(axis=0)
        best = [r for r in top_indices(log_probs, _CONTEXT_WORDS) if words[r] != target.slot.phrase]
        sense = softmax(log_probs[best] / 2) @ np.stack(
            [lemma_vector(synonyms, words[r]) for r in best]
        )
        lemma_cosine = cosines(rows, own)
        # A good substitute resembles the other good ones; a wrong sense stands apart from them.
        merit = np.nan_to_num(lemma_cosine) * 6 + known["paraphrase_score"] + known["both"] / 6
        others = (rows @ rows.T) * (1 - np.eye(len(rows), dtype=np.float32))
        weights = softmax(merit)
        return {
            "lemma_cosine": lemma_cosine,
            "sense_cosine": cosines(rows, unit(sense)),
            "sense_of_target": column([float(unit(sense) @ own)] * len(rows)),
            "agreement": (others @ weights / np.maximum(1 - weights, 1e-6)).astype(np.float32),
            "merit": merit.astype(np.float32),
        }
