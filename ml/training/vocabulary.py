"""The ordinary English words that the bundled tables cover."""

import gzip
import json
import re

from lemminflect import getAllLemmas
from wordfreq import top_n_list

from ml.training import corpus
from ml.training.job import Job

_FREQUENT_WORDS = 130_000
_LOWER_CASE_SIGHTINGS = 12


def wordnet_lemmas(job: Job) -> set[str]:
    index = json.loads(gzip.decompress((job.models / "wordnet.json.gz").read_bytes()))
    return {key.partition("|")[0] for key in index["senses"]}


def common_words(job: Job) -> list[str]:
    """Words that are not only names, most frequent first."""

    def select() -> list[str]:
        lemmas = wordnet_lemmas(job)
        counts = corpus.word_counts(job, "enwiki") + corpus.word_counts(job, "simplewiki")

        def is_ordinary(word: str) -> bool:
            forms = {word, *(x for found in getAllLemmas(word).values() for x in found)}
            seen = counts[word] >= max(_LOWER_CASE_SIGHTINGS, counts[word.capitalize()] / 2)
            return seen or not forms.isdisjoint(lemmas) or word.removesuffix("s") in lemmas

        frequent = top_n_list("en", _FREQUENT_WORDS)
        words = [w for w in frequent if re.fullmatch("[a-z]+", w) and is_ordinary(w)]
        # wordfreq splits at hyphens, so compounds come from the corpus.
        compounds = [w for w, n in counts.most_common() if "-" in w and w in lemmas and n >= 5]
        return words + compounds

    words: list[str] = job.json_stage("vocabulary.json", select)
    return words
