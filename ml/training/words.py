"""The word table: corpus counts, and difficulty predicted from a word's vectors and form."""

import math

import numpy as np
import torch

from ml.datasets import word_ratings
from ml.lexicon.vectors import Vectors, pack_words
from ml.text.inflection import lemmas_by_pos
from ml.text.language import zipf_table
from ml.text.readability import count_syllables
from ml.training import corpus, credits
from ml.training.job import SEED, Card, Job
from ml.training.vocabulary import common_words

_EPOCHS, _HELD_OUT = 40, 0.05
_SCALES = ("age of acquisition", "CEFR level", "complexity rating")


def _predict(inputs: torch.Tensor, ratings: torch.Tensor) -> torch.Tensor:
    """One network for all three scales. `ratings` is (words, 3), NaN where unrated."""
    mean = ratings.nanmean(0)
    spread = ((ratings - mean) ** 2).nanmean(0).sqrt()
    targets, rated = ((ratings - mean) / spread).nan_to_num(), ~ratings.isnan()
    weights = rated / rated.float().mean(0)
    network = torch.nn.Sequential(
        torch.nn.Linear(inputs.shape[1], 256),
        torch.nn.GELU(),
        torch.nn.Dropout(0.2),
        torch.nn.Linear(256, len(_SCALES)),
    )
    optimizer = torch.optim.AdamW(network.parameters(), lr=3e-3, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, _EPOCHS)
    rows = rated.any(1).nonzero().squeeze(1)
    for _ in range(_EPOCHS):
        for batch in rows[torch.randperm(len(rows))].split(512):
            optimizer.zero_grad()
            ((network(inputs[batch]) - targets[batch]) ** 2 * weights[batch]).mean().backward()
            optimizer.step()
        schedule.step()
    with torch.inference_mode():
        return torch.as_tensor(network.eval()(inputs) * spread + mean)


def train(job: Job) -> Card:
    torch.manual_seed(SEED)
    words, zipf = common_words(job), zipf_table("en")
    simple, full = (corpus.word_counts(job, wiki) for wiki in corpus.WIKIS)
    phrase2vec, synonyms = (
        Vectors.load(job.models / f"{n}.npz") for n in ("phrase2vec", "synonyms")
    )
    ages, levels, complexity = (
        word_ratings.read_age_of_acquisition(job.data),
        word_ratings.read_cefr_levels(job.data),
        word_ratings.read_complexity_lexicon(job.data),
    )
    counts, forms, vectors, rated = [], [], [], []
    for word in words:
        lemma = max(lemmas_by_pos(word).values(), key=lambda x: zipf.get(x, 0), default=word)
        capitals = simple[word.capitalize()] + full[word.capitalize()]
        share = capitals / (capitals + simple[word] + full[word] + 2)
        counts.append([math.log1p(simple[word]), math.log1p(full[word]), share])
        frequencies = [zipf.get(word, 2), zipf.get(lemma, 2), math.log1p(simple[lemma])]
        forms.append([*frequencies, len(word), len(lemma), count_syllables(lemma), *counts[-1]])
        vectors.append(np.hstack([phrase2vec.get(lemma, word), synonyms.get(word, lemma)]))
        level = levels.get(word, levels.get(lemma, math.nan))
        rated.append([ages.get(word, math.nan), level, complexity.get(word, math.nan)])
    form = torch.tensor(forms)
    inputs = torch.hstack(
        [(form - form.mean(0)) / form.std(0), torch.tensor(np.stack(vectors)) * 5]
    )
    ratings = torch.tensor(rated)
    held_out = torch.rand(len(words)) < _HELD_OUT
    predicted = _predict(inputs, ratings.masked_fill(held_out[:, None], math.nan))
    scores = {}
    for column, scale in enumerate(_SCALES):
        rows = held_out & ~ratings[:, column].isnan()
        correlation = np.corrcoef(predicted[rows, column], ratings[rows, column])[0, 1]
        scores[f"{scale}, Pearson on held-out word forms"] = float(correlation)
    facts = np.hstack([counts, predicted.numpy()]).astype(np.float16)
    np.savez_compressed(job.models / "words.npz", words=pack_words(words), facts=facts)
    return Card(
        "Corpus counts for each ordinary word, and three difficulty scales as a small network "
        "predicts them. The ratings themselves are not stored. A held-out form's lemma may be "
        "in the training part, so the scores flatter it.",
        [credits.WIKIPEDIA, credits.AOA, credits.CEFRJ, credits.COMPLEXITY_LEXICON],
        {"words": len(words), "epochs": _EPOCHS},
        scores,
    )
