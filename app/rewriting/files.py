"""Rewriting a whole file, so that the result can go back into it."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from app.documents.edits import Part, word_edits
from app.documents.files import File
from app.rewriting.passage import Passage
from app.writing.adviser import Adviser
from ml.results import Alternative, SentenceRewrite
from ml.text.spans import Span, SpanSet

_MOVES_A_LINK = "Every rewrite would move a link, a field or a note's mark."


@dataclass(frozen=True)
class RewrittenFile:
    paragraphs: list[str]  # for `File.save`
    sentences: list[SentenceRewrite]


def _fits(part: Part, paragraph: str) -> bool:
    fixed = SpanSet(part.fixed)
    edits = word_edits(part.text, paragraph, part.fixed) if part.fixed else []
    return not any(fixed.overlaps(edit.start, edit.end) for edit in edits)


def _place(sentence: SentenceRewrite, part: Part, current: str) -> tuple[SentenceRewrite, str]:
    """The best draft that the file can take, and the paragraph with it.

    `current` is the paragraph with its earlier sentences rewritten.
    """
    start, end = (
        len(current) - len(part.text) + n - part.start for n in (sentence.start, sentence.end)
    )
    for draft in (Alternative(sentence.text, sentence.grade), *sentence.alternatives):
        if _fits(part, paragraph := current[:start] + draft.text + current[end:]):
            return replace(sentence, text=draft.text, grade=draft.grade), paragraph
    unchanged = replace(sentence, text=sentence.source, grade=sentence.source_grade)
    return replace(unchanged, status="withheld", reason=_MOVES_A_LINK, alternatives=[]), current


def rewrite_file(
    adviser: Adviser, file: File, grade: int, track: Callable[[list[Span]], Iterable[Span]] = iter
) -> RewrittenFile:
    passage, parts = Passage(adviser.models, file.text, file.markdown), list(file.parts())
    paragraphs, sentences = [part.text for part in parts], []
    for span in track(passage.sentences()):
        index = bisect_right(parts, span.start, key=lambda part: part.start) - 1
        part = parts[index]
        keep = [Span(part.start + start, part.start + end) for start, end in part.fixed]
        sentence = passage.rewrite(span, grade, adviser.glossary, keep)
        if sentence.status == "rewritten":
            sentence, paragraphs[index] = _place(sentence, part, paragraphs[index])
        sentences.append(sentence)
    return RewrittenFile(paragraphs, sentences)
