"""A document as the editor holds it: ProseMirror's JSON for static/editor/schema.ts."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from pydantic import BaseModel

from app.web.schemas import Text
from ml.text.tokens import FILLER

MarkType = Literal["link", "em", "strong", "code", "kept"]
Run = tuple[str, list[MarkType]]
_TEXT_BLOCKS = ("paragraph", "heading", "code_block")


class Mark(BaseModel):
    type: MarkType
    attrs: dict[Literal["href"], Text] | None = None


class Node(BaseModel):
    type: Literal[
        "doc", "paragraph", "heading", "blockquote", "code_block", "ordered_list", "bullet_list",
        "list_item", "text", "hard_break",
    ]  # fmt: skip
    attrs: dict[Literal["level", "order"], int] | None = None
    content: list["Node"] | None = None
    marks: list[Mark] | None = None
    text: Text | None = None

    def blocks(self) -> Iterator["Node"]:
        if self.type in _TEXT_BLOCKS:
            yield self
        else:
            for child in self.content or []:
                yield from child.blocks()

    def _pieces(self) -> Iterator[tuple[str, bool]]:
        for child in self.content or []:
            is_code = self.type == "code_block" or any(m.type == "code" for m in child.marks or [])
            yield child.text or "\n", is_code

    def paragraphs(self) -> list[str]:
        """The text of each block that has any."""
        texts = ("".join(text for text, _ in block._pieces()) for block in self.blocks())
        return [text for text in texts if text.strip()]

    def prose(self) -> str:
        """The whole text for the engine, with code blanked."""
        return "\n\n".join(
            "".join(FILLER * len(text) if is_code else text for text, is_code in block._pieces())
            for block in self.blocks()
        )


def text_block(runs: Iterable[Run], heading_level: int = 0) -> Node:
    content = []
    for text, kinds in runs:
        # A link's target stays in the file.
        marks = [Mark(type=k, attrs={"href": ""} if k == "link" else None) for k in kinds] or None
        for part in filter(None, re.split("(\n)", text)):
            content.append(
                Node(type="hard_break")
                if part == "\n"
                else Node(type="text", text=part, marks=marks)
            )
    if heading_level:
        return Node(type="heading", attrs={"level": heading_level}, content=content)
    return Node(type="paragraph", content=content)


def document(blocks: list[Node]) -> Node:
    return Node(type="doc", content=blocks or [Node(type="paragraph")])
