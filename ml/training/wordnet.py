"""A compact WordNet index, read through NLTK: relations and sense counts, no glosses."""

import gzip
import json
import os
import shutil
import warnings
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from ml.errors import ModelUnavailable
from ml.training import credits
from ml.training.job import Card, Job

_LEXICOGRAPHER_FILES = 45
_SLUR_DOMAINS = {"ethnic_slur.n.01", "obscenity.n.02", "disparagement.n.01"}


class _Reader(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """Skip the mapping between versions, which needs NLTK's downloader."""


def _open_reader(job: Job) -> _Reader:
    source = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
    if not (source / "data.noun").exists():
        raise ModelUnavailable(
            f"No WordNet in {source}. Install Debian's wordnet-base, or set WNSEARCHDIR."
        )
    folder = job.checkpoint("wordnet")
    shutil.copytree(source, folder, dirs_exist_ok=True)
    # Debian leaves this file out. Only the numbers matter here.
    names = "".join(f"{n:02d}\t{n}\t0\n" for n in range(_LEXICOGRAPHER_FILES))
    (folder / "lexnames").write_text(names)
    nltk.data.path.append(str(folder))
    with warnings.catch_warnings(action="ignore"):
        return _Reader(str(folder), None)


def _name(lemma: Any) -> str:
    return str(lemma.name()).replace("_", " ")


def _sense_counts(job: Job) -> dict[str, int]:
    rows = map(str.split, (job.checkpoint("wordnet") / "cntlist.rev").read_text().splitlines())
    return {key: int(count) for key, _, count in rows}


def train(job: Job) -> Card:
    reader = _open_reader(job)
    counts = _sense_counts(job)
    synsets = [s for s in reader.all_synsets() if any(_name(x).islower() for x in s.lemmas())]
    ids = {synset: number for number, synset in enumerate(synsets)}
    senses: dict[str, list[list[int]]] = {}
    antonyms: dict[str, set[str]] = {}
    records = []
    for synset in synsets:
        lemmas = [lemma for lemma in synset.lemmas() if _name(lemma).islower()]
        pos = synset.pos().replace("s", "a")
        for lemma in lemmas:
            order = reader._lemma_pos_offset_map[lemma.name()][pos].index(synset.offset())
            sense = [order, ids[synset], counts.get(lemma.key(), 0)]
            senses.setdefault(f"{_name(lemma)}|{pos}", []).append(sense)
            for opposite in lemma.antonyms():
                antonyms.setdefault(_name(lemma), set()).add(_name(opposite))
        similar = synset.similar_tos() + synset.also_sees() + synset.verb_groups()
        opposites = {a.synset() for lemma in lemmas for a in lemma.antonyms()}
        about = {p.synset() for lemma in lemmas for p in lemma.pertainyms()}
        links = [
            sorted(ids[s] for s in group if s in ids)
            for group in (synset.hypernyms(), similar, opposites, about)
        ]
        offensive = any(domain.name() in _SLUR_DOMAINS for domain in synset.usage_domains())
        records.append([[_name(x) for x in lemmas], *links, int(synset.lexname()), int(offensive)])
    index = {
        "synsets": records,
        "senses": {key: [sense[1:] for sense in sorted(found)] for key, found in senses.items()},
        "antonyms": {word: sorted(found) for word, found in antonyms.items()},
    }
    packed = gzip.compress(json.dumps(index, separators=(",", ":")).encode(), mtime=0)
    (job.models / "wordnet.json.gz").write_bytes(packed)
    return Card(
        "Synonyms, hypernyms, similar senses, opposites and sense counts. Names are left out.",
        [credits.WORDNET],
        {"synsets": len(records)},
    )
