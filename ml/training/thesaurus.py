"""A distributional thesaurus (Biemann and Riedl 2013): words that share typical contexts."""

from array import array

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ml.lexicon.vectors import Vectors, pack_words, top_indices
from ml.training import credits
from ml.training.job import Card, Job
from ml.training.phrase2vec import joined_corpus

_WORDS = 45_000
_CONTEXTS_PER_WORD = 400
_WORDS_PER_CONTEXT = 1_500
_NEIGHBOURS = 20


def _count_contexts(ids: NDArray[np.int64], size: int) -> sparse.csr_matrix:
    """Word-by-context counts. A context is the left word, the right word, or both."""
    known = np.flatnonzero(ids[1:-1] < size) + 1
    left, word, right = ids[known - 1], ids[known], ids[known + 1]
    both = np.unique(left * (size + 1) + right, return_inverse=True)[1]
    ones = np.ones(len(word), dtype=np.float32)
    blocks = [sparse.csr_matrix((ones, (word, context))) for context in (left, right, both)]
    return sparse.hstack(blocks).tocsr()


def _typical_contexts(counts: sparse.csr_matrix) -> sparse.csr_matrix:
    """Keep each word's best contexts by lexicographer's mutual information."""
    per_word, per_context = (np.asarray(counts.sum(axis)).ravel() for axis in (1, 0))
    total = per_word.sum() / 3
    for row in range(counts.shape[0]):
        cells = slice(counts.indptr[row], counts.indptr[row + 1])
        seen, overall = counts.data[cells], per_context[counts.indices[cells]]
        lmi = seen * np.log(seen * total * 3 / (per_word[row] * overall)) * (overall > seen)
        floor = np.sort(lmi)[-_CONTEXTS_PER_WORD] if len(lmi) > _CONTEXTS_PER_WORD else 0
        counts.data[cells] = lmi > max(floor, 0)
    counts.eliminate_zeros()
    return counts[:, np.flatnonzero(counts.getnnz(axis=0) <= _WORDS_PER_CONTEXT)]


def train(job: Job) -> Card:
    words = Vectors.load(job.models / "phrase2vec.npz").words[:_WORDS]
    index = {word.replace(" ", "_"): row for row, word in enumerate(words)}
    ids, unknown = array("q"), len(words)
    with joined_corpus(job).open(encoding="utf-8") as lines:
        for line in lines:
            ids.extend([index.get(word, unknown) for word in line.split()] + [unknown])
    contexts = _typical_contexts(_count_contexts(np.frombuffer(ids, np.int64), len(words)))
    transposed = contexts.T.tocsr()
    neighbours = np.zeros((len(words), _NEIGHBOURS), dtype=np.uint16)
    shared = np.zeros((len(words), _NEIGHBOURS), dtype=np.uint8)
    for first in range(0, contexts.shape[0], 1000):
        overlap = (contexts[first : first + 1000] @ transposed).toarray()
        for row, scores in enumerate(overlap, start=first):
            scores[row] = 0
            neighbours[row] = best = top_indices(scores, _NEIGHBOURS)
            shared[row] = np.minimum(scores[best], 255)
    path = job.models / "thesaurus.npz"
    np.savez_compressed(path, words=pack_words(words), neighbours=neighbours, shared=shared)
    return Card(
        "For each word or phrase, those that share most of its typical neighbouring words.",
        [credits.WIKIPEDIA, credits.PHRASES],
        {"entries": len(words), "contexts each": _CONTEXTS_PER_WORD, "neighbours": _NEIGHBOURS},
    )
