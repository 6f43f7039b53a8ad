"""Vectors in which synonyms are close, and opposites and sibling terms are not.

A sentence encoder embeds each lemma once, here, and a small network reshapes that space.
Serving only looks the result up.
"""

import random
from pathlib import Path

import numpy as np
import torch
from lemminflect import getAllLemmas
from transformers import AutoModel, AutoTokenizer

from ml.candidates.wordnet import WordNet
from ml.datasets.paraphrases import read_ppdb_antonyms, read_twsi
from ml.datasets.substitution import read_coinco
from ml.lexicon.vectors import Floats, Vectors, unit
from ml.training import credits
from ml.training.contrastive import fit_pairs, pair_loss
from ml.training.job import SEED, Card, Job
from ml.training.vocabulary import common_words

_ENCODER = "sentence-transformers/all-mpnet-base-v2"
_WORDS, _PHRASES, _CHUNK = 33_000, 4_000, 5_000
_DIMENSIONS, _EPOCHS, _SCALE = 192, 4, 14.0


def _lemmas(job: Job, wordnet: WordNet, phrase2vec: Vectors) -> list[str]:
    def is_lemma(word: str) -> bool:
        lemmas = {lemma for found in getAllLemmas(word).values() for lemma in found}
        return wordnet.has(word) or word in lemmas or not (lemmas or wordnet.has(word[:-1]))

    words = [word for word in common_words(job) if is_lemma(word)]
    compounds = [word for word in words[_WORDS:] if "-" in word]
    phrases = [entry for entry in phrase2vec.words if " " in entry and wordnet.has(entry)]
    return words[:_WORDS] + compounds + phrases[:_PHRASES]


def _encode(job: Job, words: list[str]) -> Floats:
    def encode_chunk(path: Path) -> None:
        tokenizer, model = (
            AutoTokenizer.from_pretrained(_ENCODER),
            AutoModel.from_pretrained(_ENCODER),
        )
        pieces = tokenizer(words[first : first + _CHUNK])["input_ids"]
        vectors = torch.zeros(len(pieces), model.config.hidden_size)
        for length in {len(ids) for ids in pieces}:  # equal lengths need no padding
            rows = torch.tensor([row for row, ids in enumerate(pieces) if len(ids) == length])
            for batch in rows.split(256):
                with torch.inference_mode():
                    states = model(torch.tensor([pieces[row] for row in batch])).last_hidden_state
                vectors[batch] = states.mean(dim=1)
        np.save(path, vectors.numpy())

    chunks = []
    for first in range(0, len(words), _CHUNK):
        chunks.append(np.load(job.stage(f"synonyms.{first}.npy", encode_chunk)))
    return unit(np.concatenate(chunks))


def _synonym_pairs(job: Job, wordnet: WordNet) -> list[tuple[str, str]]:
    pairs = []
    for synset in wordnet.synsets:
        pairs += [(a, b) for a in synset.lemmas for b in synset.lemmas if a < b]
        pairs += [(synset.lemmas[0], wordnet.synsets[s].lemmas[0]) for s in synset.similar]
    pairs += [(noun, other) for noun, other, votes in read_twsi(job.data) if votes > 1]
    for item in (item for sentence in read_coinco(job.data) for item in sentence):
        word = item.target.lower()
        part = {"N": "NOUN", "V": "VERB"}.get(item.tag[0], "")
        lemma = getAllLemmas(word).get(part, (word,))[0]
        pairs += [(lemma, other) for other, votes in item.votes.items() if votes > 1]
    return pairs


def _lookalikes(job: Job, wordnet: WordNet, index: dict[str, int]) -> list[list[int]]:
    """For each word, its opposites and sibling nouns: the negatives that are hard to tell."""
    found: dict[str, set[str]] = {word: set() for word in index}
    for word, others in found.items():
        others.update(*(wordnet.opposites(word, pos) for pos in "nvar"))
        if not others:
            relations = wordnet.relations(word, "n").items()
            others.update(w for w, r in relations if r.sibling > 0.4 and not r.synonym)
    for word, opposite in read_ppdb_antonyms(job.data):
        found.get(word, set()).add(opposite)
    return [sorted(index[w] for w in found[word] if w in index) for word in index]


def train(job: Job) -> Card:
    torch.manual_seed(SEED)
    chance = random.Random(SEED)
    wordnet = WordNet(job.models / "wordnet.json.gz")
    phrase2vec = Vectors.load(job.models / "phrase2vec.npz")
    words = _lemmas(job, wordnet, phrase2vec)
    index = {word: row for row, word in enumerate(words)}
    encoded = _encode(job, words)
    contexts = np.stack([phrase2vec.get(word) for word in words])
    inputs = torch.from_numpy(np.hstack([unit(encoded - encoded.mean(axis=0)), contexts * 0.6]))
    pairs = [
        (index[a], index[b])
        for a, b in _synonym_pairs(job, wordnet)
        if a != b and a in index and b in index
    ]
    lookalikes = _lookalikes(job, wordnet, index)
    linear = torch.nn.Linear(inputs.shape[1], _DIMENSIONS, bias=False)
    deep = torch.nn.Sequential(
        torch.nn.Dropout(0.1),
        torch.nn.Linear(inputs.shape[1], 512),
        torch.nn.GELU(),
        torch.nn.Linear(512, _DIMENSIONS),
    )

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        anchors = batch[:, 0].tolist()
        hard = [chance.choice(lookalikes[row]) for row in anchors if lookalikes[row]]
        rows = inputs[anchors + batch[:, 1].tolist() + hard]
        vectors = linear(rows) + deep(rows)
        return pair_loss(vectors[: len(batch)], vectors[len(batch) :], _SCALE)

    optimizer = torch.optim.AdamW([*linear.parameters(), *deep.parameters()], lr=4e-3)
    fit_pairs(torch.tensor(pairs), loss_of, optimizer, epochs=_EPOCHS, batch_size=512)
    with torch.inference_mode():
        matrix = (linear(inputs) + deep.eval()(inputs)).numpy()
    Vectors(words, matrix).save(job.models / "synonyms.npz")
    return Card(
        "Lemma vectors: a sentence encoder's embeddings and phrase2vec, reshaped with a "
        "contrastive loss on synonym pairs, with opposites and sibling nouns as hard negatives.",
        [credits.MPNET, credits.WORDNET, credits.COINCO, credits.TWSI, credits.PPDB2],
        {"dimensions": _DIMENSIONS, "epochs": _EPOCHS, "pairs": len(pairs), "lemmas": len(words)},
    )
