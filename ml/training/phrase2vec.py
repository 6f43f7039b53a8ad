"""Skip-gram vectors with listed phrases as single tokens (Par4Sim, section 4)."""

import re
from pathlib import Path

from gensim.models import Word2Vec

from ml.datasets.corpus import read_phrases
from ml.lexicon.vectors import Vectors
from ml.training import corpus, credits
from ml.training.job import SEED, Card, Job
from ml.training.vocabulary import common_words

_SETTINGS = {"sg": 1, "vector_size": 200, "window": 5, "min_count": 5, "sample": 5e-5}
_EPOCHS = 4
_FIRST_RATE, _LAST_RATE = 0.035, 0.0005
_WORD = re.compile(r"(?<!\S)[a-z]\S*")


def join_phrases(words: list[str], phrases: set[str], openings: set[str]) -> list[str]:
    """Join the longest listed phrase at each position with underscores."""
    joined, position = [], 0
    while position < len(words):
        length = 1
        if " ".join(words[position : position + 2]) in openings:
            fits = (n for n in (4, 3, 2) if " ".join(words[position : position + n]) in phrases)
            length = next(fits, 1)
        joined.append("_".join(words[position : position + length]))
        position += length
    return joined


def joined_corpus(job: Job) -> Path:
    def write_text(path: Path) -> None:
        phrases = read_phrases(job.data)
        openings = {" ".join(phrase.split()[:2]) for phrase in phrases}
        with path.open("w", encoding="utf-8") as out:
            for line in corpus.lines(job):
                words = _WORD.findall(line.lower())
                out.write(" ".join(join_phrases(words, phrases, openings)) + "\n")

    return job.stage("phrase2vec.txt", write_text)


def train(job: Job) -> Card:
    text = str(joined_corpus(job))

    def run_epoch(path: Path) -> None:
        if epoch:
            model = Word2Vec.load(str(job.checkpoint(f"phrase2vec.{epoch - 1}")))
        else:
            model = Word2Vec(seed=SEED, workers=2, **_SETTINGS)
            model.build_vocab(corpus_file=text)
        step = (_FIRST_RATE - _LAST_RATE) / _EPOCHS
        model.train(
            corpus_file=text,
            total_words=model.corpus_total_words,
            epochs=1,
            start_alpha=_FIRST_RATE - step * epoch,
            end_alpha=_FIRST_RATE - step * (epoch + 1),
        )
        with path.open("wb") as file:  # given a name, gensim would write several files
            model.save(file)

    for epoch in range(_EPOCHS):
        last = job.stage(f"phrase2vec.{epoch}", run_epoch)
    learned = Word2Vec.load(str(last)).wv
    known = set(common_words(job))
    keys = [key for key in learned.index_to_key if known.issuperset(key.split("_"))]
    matrix = learned[keys]
    words = [key.replace("_", " ") for key in keys]
    Vectors(words, matrix - matrix.mean(axis=0)).save(job.models / "phrase2vec.npz")
    return Card(
        "gensim skip-gram vectors for words and listed phrases. Names are left out. "
        "Training uses two threads, so a rebuild differs slightly despite the seed.",
        [credits.WIKIPEDIA, credits.PHRASES],
        {**_SETTINGS, "epochs": _EPOCHS, "entries": len(words)},
    )
