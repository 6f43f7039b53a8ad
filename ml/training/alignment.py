"""IBM Model 1 (Brown et al. 1993), over the words that a rewrite dropped and brought in."""

from collections import defaultdict

ROUNDS = 6
_NOTHING = ""  # what a word with no counterpart aligns to

Changes = list[tuple[list[str], list[str]]]  # for each pair, what went and what came


def align(changes: Changes, damping: float = 0.0) -> dict[str, dict[str, float]]:
    """How often each word is expected to become each other.

    `damping` keeps a word that was seen once from claiming all that came in its sentence.
    """
    chance: dict[tuple[str, str], float] = defaultdict(lambda: 1.0)
    counts: dict[str, dict[str, float]] = {}
    for _ in range(ROUNDS):
        counts = defaultdict(lambda: defaultdict(float))
        for gone, new in changes:
            for plain in new:
                total = sum(chance[hard, plain] for hard in (_NOTHING, *gone))
                for hard in (_NOTHING, *gone):
                    counts[hard][plain] += chance[hard, plain] / total
        for hard, found in counts.items():
            total = sum(found.values()) + damping
            chance.update({(hard, plain): count / total for plain, count in found.items()})
    return counts
