"""LanguageTool's `data`: text with markup between, where offsets count the markup too."""

from bisect import bisect_right
from collections.abc import Iterable

from pydantic import BaseModel, Field, ValidationError

from app.web.body_parts import check_json
from app.web.schemas import Text
from ml.errors import InvalidInput


class _Piece(BaseModel):
    text: Text | None = None
    markup: Text = ""
    interpret_as: Text = Field(default="", alias="interpretAs")


class _Data(BaseModel):
    text: Text | None = None
    annotation: list[_Piece] | None = None


class Annotated:
    """`text` is what the engine reads, and `source` what the client holds."""

    def __init__(self, pieces: Iterable[_Piece]) -> None:
        self._starts: list[int] = []  # of each piece of real text, in `text`
        self._ends: list[int] = []
        self._shifts: list[int] = []  # to add, to get its place in `source`
        texts, sources, length, shift = [], [], 0, 0
        for piece in pieces:
            read, held = (
                (piece.interpret_as, piece.markup) if piece.text is None else (piece.text,) * 2
            )
            if piece.text:
                self._starts.append(length)
                self._ends.append(length + len(read))
                self._shifts.append(shift)
            texts.append(read)
            sources.append(held)
            length, shift = length + len(read), shift + len(held) - len(read)
        self.text, self.source = "".join(texts), "".join(sources)

    @classmethod
    def parse(cls, text: str | None, data: str | None) -> "Annotated":
        check_json((data or "").encode("utf-8", "replace"))
        try:
            given = _Data(text=text) if data is None else _Data.model_validate_json(data)
        except ValidationError as error:
            raise InvalidInput("`data` must be JSON with `text` or `annotation`.") from error
        if (text is None) == (data is None) or (given.text is None) == (given.annotation is None):
            raise InvalidInput(
                "Send exactly one of `text` and `data`, with `text` or `annotation`."
            )
        return cls(given.annotation or [_Piece(text=given.text)])

    def locate(self, start: int, end: int) -> tuple[int, int] | None:
        """The span in `source`, or None if an end of it stands for markup."""
        first, last = (bisect_right(self._starts, offset) - 1 for offset in (start, end - 1))
        if first < 0 or start >= self._ends[first] or end > self._ends[last]:
            return None
        return start + self._shifts[first], end + self._shifts[last]

    def is_plain(self, start: int, end: int) -> bool:
        """Whether replacing the span would leave all markup standing."""
        place = self.locate(start, end)
        return bool(place and self.source[place[0] : place[1]] == self.text[start:end])
