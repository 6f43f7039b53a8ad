"""Plain text and Markdown. The editor shows the source itself, so nothing needs converting back."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property

from app.documents import edits
from app.documents.content import Node, Run, document, text_block
from app.textfiles import decode
from ml.errors import InvalidInput
from ml.results import Edit
from ml.text.protected import blank_out, find_code
from ml.text.spans import Span
from ml.text.tokens import FILLER

_PARAGRAPH = re.compile(r"^.*\S.*(?:\n.*\S.*)*", re.MULTILINE)
_HEADING = re.compile(r"(#{1,6}) .*")


class TextFile:
    def __init__(self, content: bytes, *, markdown: bool) -> None:
        self._source = decode(content)
        self.markdown = markdown
        self.media_type = "text/markdown" if markdown else "text/plain"
        self.notes: list[str] = []
        self.text = re.sub(r"\r\n?", "\n", self._source.text)
        self._paragraphs = [Span(*match.span()) for match in _PARAGRAPH.finditer(self.text)]

    @cached_property
    def _blanked(self) -> str:
        """Not made at once, so that a text that is too long can be refused without parsing it."""
        code = find_code(self.text, markdown=True) if self.markdown else []
        return blank_out(self.text, code, FILLER)

    def content(self) -> Node:
        return document([self._block(span) for span in self._paragraphs])

    def parts(self) -> Iterator[edits.Part]:
        return (edits.Part(span.start, span.of(self.text), []) for span in self._paragraphs)

    def _block(self, span: Span) -> Node:
        text, blanked = span.of(self.text), span.of(self._blanked)
        if self.markdown and not blanked.replace(FILLER, "").strip():
            return Node(type="code_block", content=[Node(type="text", text=text)])
        runs: list[Run] = [
            (text[run.start() : run.end()], ["code"] if run[1] else [])
            for run in re.finditer(f"({FILLER}+)|[^{FILLER}]+", blanked)
        ]
        heading = _HEADING.fullmatch(text) if self.markdown else None
        return text_block(runs, len(heading[1]) if heading else 0)

    def _edits(self, paragraphs: Sequence[str]) -> Iterator[Edit]:
        spans = self._paragraphs
        plan = edits.plan([span.of(self.text) for span in spans], paragraphs)
        if opening := plan.inserted_after.get(-1):
            start = spans[0].start if spans else 0
            yield Edit(start, start, "\n\n".join(opening + [""] * bool(self.text)))
        for index, (start, end) in enumerate(spans):
            if (text := plan.texts.get(index, "")) is None:
                yield Edit(start, spans[index + 1].start if index + 1 < len(spans) else end, "")
            elif text:
                for edit in edits.word_edits(self.text[start:end], text):
                    yield Edit(start + edit.start, start + edit.end, edit.text)
            for added in plan.inserted_after.get(index, []):
                yield Edit(end, end, f"\n\n{added}")

    def save(self, paragraphs: Sequence[str], *, tracked: bool = False) -> bytes:
        """The original bytes with the edits made: same encoding, BOM and line endings."""
        raw = self._source.text
        newline = match.group() if (match := re.search(r"\r\n?|\n", raw)) else "\n"
        # Where each CRLF lies in the text that has one character for it.
        pairs = [match.start() - n for n, match in enumerate(re.finditer("\r\n", raw))]
        parts, position = [], 0
        for edit in self._edits(paragraphs):
            start, end = (offset + bisect_left(pairs, offset) for offset in (edit.start, edit.end))
            parts += [raw[position:start], edit.text.replace("\n", newline)]
            position = end
        try:
            return self._source.bom + "".join([*parts, raw[position:]]).encode(
                self._source.encoding
            )
        except UnicodeEncodeError as error:
            character = error.object[error.start]
            raise InvalidInput(
                f"The file's encoding, {self._source.encoding}, has no {character!r}. "
                "Remove that character, or save the original as UTF-8 and open it again."
            ) from error
