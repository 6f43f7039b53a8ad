"""Labelled candidate lists for the ranker, with the masked model's passes checkpointed."""

import hashlib
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from wordfreq import zipf_frequency

from ml.candidates.masked_lm import MaskedLanguageModel
from ml.datasets import substitution
from ml.datasets.substitution import Item
from ml.lexicon.vectors import Floats
from ml.ranking.shortlist import Shortlist, Shortlister
from ml.text.inflection import lemmas_by_pos
from ml.text.slot import Slot
from ml.training.job import SEED, Job

_CHUNK = 100
_COINCO_ITEMS, _COINCO_ZIPF, _SWORDS_ZIPF = 900, 4.0, 5.0
_LEMMATISED = ("coinco", "swords")


@dataclass(frozen=True)
class Labelled:
    item: Item
    shortlist: Shortlist
    votes: Floats  # for each candidate, as a share of the best substitute's


def training_items(data: Path) -> list[Item]:
    """Simplification sets whole; from the general sets, only targets that are not easy."""

    def zipf(item: Item) -> float:
        return float(zipf_frequency(item.target, "en"))

    coinco = {
        item.target: item
        for sentence in substitution.read_coinco(data)
        for item in sentence
        if item.target.islower() and zipf(item) < _COINCO_ZIPF and max(item.votes.values()) > 1
    }
    return [
        *substitution.read_lexmturk(data),
        *substitution.read_benchls(data),
        *(
            item
            for item in substitution.read_swords_dev(data)
            if item.votes and zipf(item) < _SWORDS_ZIPF
        ),
        *random.Random(SEED).sample(list(coinco.values()), min(len(coinco), _COINCO_ITEMS)),
        *substitution.read_own_items(),
    ]


def checkpointed_states(job: Job, masked_lm: MaskedLanguageModel, slots: list[Slot]) -> Floats:
    def encode(path: Path) -> None:
        np.save(path, np.stack([masked_lm.states(slot) for slot in chunk]))

    chunks = []
    for first in range(0, len(slots), _CHUNK):
        chunk = slots[first : first + _CHUNK]
        digest = hashlib.sha256(repr([(s.left, s.phrase, s.right) for s in chunk]).encode())
        chunks.append(np.load(job.stage(f"states.{digest.hexdigest()[:16]}.npy", encode)))
    return np.concatenate(chunks)


def _votes(item: Item, shortlist: Shortlist) -> Floats:
    votes = []
    for candidate in shortlist.candidates:
        spellings = {candidate.form}
        if item.source in _LEMMATISED:
            spellings |= {candidate.lemma, *lemmas_by_pos(candidate.form).values()}
        votes.append(max(item.votes.get(spelling, 0) for spelling in spellings))
    return np.array(votes, dtype=np.float32) / max(item.votes.values(), default=1)


def labelled_lists(job: Job, shortlister: Shortlister, items: list[Item]) -> list[Labelled]:
    slots = [Slot.find(item.text, item.start, item.end) for item in items]
    states = checkpointed_states(job, shortlister.masked_lm, slots)
    job.report("gathering candidates")
    lists = []
    for item, slot, state in zip(items, slots, states, strict=True):
        shortlist = shortlister.build(shortlister.target(slot, state))
        lists.append(Labelled(item, shortlist, _votes(item, shortlist)))
    return lists
