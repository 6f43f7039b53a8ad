"""Which stretches of a text are sentences to grade, and how they read without their markup."""

import re
from functools import lru_cache

from ml.rewriting.grading import plain
from ml.text.protected import blank_out, find_code, find_quotations
from ml.text.sentences import LIST_MARKER, split_sentences
from ml.text.spans import Span
from ml.text.tokens import FILLER

_WORD = re.compile(r"[^\W\d_]{2,}")
_ENDS = re.compile(rf"[.!?:;…][\"'”’)\]*_{FILLER}\s]*$")
_NOT_RUNNING_TEXT = re.compile(r"#{1,6}\s|\|")
_SHORTEST_SENTENCE, _SHORTEST_WITHOUT_STOP = 3, 10  # words
_SILENT = ("<", "]", "[^", "&")  # markup that takes no word's place
_MARKS = re.compile(r"[*`\[\]]|~~|\b_+|_+\b")


class Prose:
    def __init__(self, text: str, markdown: bool) -> None:
        self._blanked = blank_out(text, find_code(text, markdown=markdown), FILLER)
        self.quotations = find_quotations(self._blanked)

    def _is_sentence(self, span: Span) -> bool:
        stretch = span.of(self._blanked)
        fewest = _SHORTEST_SENTENCE if _ENDS.search(stretch[-40:]) else _SHORTEST_WITHOUT_STOP
        return len(_WORD.findall(stretch)) >= fewest and not _NOT_RUNNING_TEXT.match(stretch)

    def sentences(self) -> list[Span]:
        """Headings, labels and table rows are none, unless the text has nothing else."""
        worded = [s for s in split_sentences(self._blanked) if _WORD.search(s.of(self._blanked))]
        return list(filter(self._is_sentence, worded)) or worded


prose_of = lru_cache(maxsize=4)(Prose)  # a document is rewritten one sentence per call


def readable(sentence: str, *, markdown: bool) -> str:
    """What a reader reads: no bullet or markup, and one plain word for each piece of code."""
    if marker := LIST_MARKER.match(sentence):
        sentence = sentence[marker.end() :]
    for span in sorted(find_code(sentence, markdown=False), reverse=True):
        word = "" if span.of(sentence).startswith(_SILENT) else "X"
        sentence = sentence[: span.start] + word + sentence[span.end :]
    return plain(_MARKS.sub("", sentence) if markdown else sentence)
