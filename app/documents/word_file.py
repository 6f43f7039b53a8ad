"""Word files. Only the parts with an edit are written again; the rest keep their bytes."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence

from lxml import etree

from app.documents import edits
from app.documents.content import Node, document, text_block
from app.documents.word_paragraph import Element, Paragraph, Revisions, W
from app.errors import TooLarge
from ml.errors import InvalidInput

_TEXT_PARTS = re.compile(r"word/(document|footnotes|endnotes|header|footer)\d*\.xml")
_STYLES = "word/styles.xml"
_BYTES_PER_NODE = 50  # a tag or an attribute counts as this many, since reading one costs more
_READING_ORDER = ("document", "footnotes", "endnotes", "header", "footer")
_UNCHECKED_FOLDERS = {
    "word/comments": "comments",
    "word/media/": "text in images",
    "word/charts/": "charts",
    "word/diagrams/": "diagrams",
    "word/embeddings/": "embedded files",
}
_UNCHECKED_TAGS = {
    f"{W}txbxContent": "text boxes",
    f"{W}altChunk": "imported sections",
    "{*}oMath": "equations",
}
_DAMAGED = "This Word file is damaged or cut off. Open it in Word, and save a new copy as .docx."


def _parse(xml: bytes) -> Element:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, no_network=True))


def _unpack(content: bytes, most_bytes: int) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        if any(member.flag_bits & 1 for member in members):
            raise InvalidInput(
                "This file is encrypted. Save a copy with no password, and open that."
            )
        if sum(member.file_size for member in members) > most_bytes:
            raise TooLarge(
                f"This file unpacks to over {most_bytes:,} bytes. Split it, or shrink its images."
            )
        parts = {}
        for member in members:
            with archive.open(member) as part:
                parts[member.filename] = part.read(member.file_size + 1)  # sizes can lie
    parsed = (xml for name, xml in parts.items() if _TEXT_PARTS.fullmatch(name) or name == _STYLES)
    if sum(xml.count(b"<") + xml.count(b"=") for xml in parsed) > most_bytes // _BYTES_PER_NODE:
        raise TooLarge("This file has too much markup to read. Split it into shorter documents.")
    return parts


class WordFile:
    markdown = False
    media_type = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"

    def __init__(self, content: bytes, *, most_bytes: int) -> None:
        self._content = content
        try:
            self._parts = _unpack(content, most_bytes)
            self._roots = self._parse_text_parts()
            self._styles = _parse(self._parts.get(_STYLES, b"<none/>"))
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            NotImplementedError,
            etree.XMLSyntaxError,
        ) as error:
            raise InvalidInput(_DAMAGED) from error
        if not any(root.tag == f"{W}document" for root in self._roots.values()):
            raise InvalidInput(
                "This is not a standard Word file. Save it as a Word Document (.docx)."
            )
        self._paragraphs = self._find_paragraphs(self._roots)
        self._texts = [paragraph.text for _, paragraph in self._paragraphs]
        self.text = "\n\n".join(self._texts)
        self.notes = self._unchecked()

    def _parse_text_parts(self) -> dict[str, Element]:
        found = filter(None, map(_TEXT_PARTS.fullmatch, self._parts))
        ordered = sorted(found, key=lambda name: (_READING_ORDER.index(name[1]), name[0]))
        return {name[0]: _parse(self._parts[name[0]]) for name in ordered}

    @staticmethod
    def _find_paragraphs(roots: dict[str, Element]) -> list[tuple[str, Paragraph]]:
        return [
            (name, paragraph)
            for name, root in roots.items()
            for paragraph in map(Paragraph, root.iter(f"{W}p"))
            if next(paragraph.element.iterancestors(f"{W}p"), None) is None
            and paragraph.text.strip()
        ]

    def parts(self) -> Iterator[edits.Part]:
        start = 0
        for (_, paragraph), text in zip(self._paragraphs, self._texts, strict=True):
            yield edits.Part(start, text, paragraph.fixed_spans())
            start += len(text) + len("\n\n")

    def _unchecked(self) -> list[str]:
        kinds = [
            kind
            for start, kind in _UNCHECKED_FOLDERS.items()
            if any(n.startswith(start) for n in self._parts)
        ]
        roots = self._roots.values()
        kinds += [
            kind
            for tag, kind in _UNCHECKED_TAGS.items()
            if any(r.find(f".//{tag}") is not None for r in roots)
        ]
        return [f"Not checked, and left as they are: {', '.join(kinds)}."] if kinds else []

    def content(self) -> Node:
        levels = {}
        for name in self._styles.iterfind(f"{W}style/{W}name"):
            if heading := re.fullmatch(r"heading ([1-6])|title", name.get(f"{W}val", "").lower()):
                levels[next(name.iterancestors()).get(f"{W}styleId")] = int(heading[1] or 1)
        blocks: list[Node] = []
        for _, paragraph in self._paragraphs:
            style = paragraph.element.find(f"{W}pPr/{W}pStyle")
            style_id = "" if style is None else style.get(f"{W}val", "")
            block = text_block(paragraph.runs(), levels.get(style_id, 0))
            numbered = paragraph.element.find(f"{W}pPr/{W}numPr") is not None
            if block.type == "paragraph" and (
                numbered or style_id.startswith(("ListBullet", "ListNumber"))
            ):
                items = (
                    blocks.pop().content or []
                    if blocks and blocks[-1].type == "bullet_list"
                    else []
                )
                items.append(Node(type="list_item", content=[block]))
                block = Node.model_construct(type="bullet_list", content=items)
            blocks.append(block)
        return document(blocks)

    def save(self, paragraphs: Sequence[str], *, tracked: bool = False) -> bytes:
        plan = edits.plan(self._texts, paragraphs)
        if not plan.texts and not plan.inserted_after:
            return self._content
        if not self._texts:
            raise InvalidInput(
                "The Word file had no text to add to. Copy your text into Word instead."
            )
        roots = self._parse_text_parts()  # afresh, so that saving twice gives the same file
        found = self._find_paragraphs(roots)
        revisions = Revisions(self._highest_id() + 1) if tracked else None
        for index, texts in plan.inserted_after.items():
            for text in reversed(texts) if index >= 0 else texts:
                found[max(index, 0)][1].add_sibling(text, revisions, after=index >= 0)
        for index, new in plan.texts.items():
            paragraph = found[index][1]
            if new is None:
                paragraph.remove(revisions)
            else:
                for edit in reversed(
                    edits.word_edits(self._texts[index], new, paragraph.anchors())
                ):
                    paragraph.apply(edit, revisions)
        changed = {found[max(index, 0)][0] for index in (*plan.texts, *plan.inserted_after)}
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, part in self._parts.items():
                if name in changed:
                    tree = roots[name].getroottree()
                    part = etree.tostring(
                        tree, xml_declaration=True, encoding="UTF-8", standalone=True
                    )
                archive.writestr(name, part)
        return out.getvalue()

    def _highest_id(self) -> int:
        ids = (
            element.get(f"{W}id", "")
            for root in self._roots.values()
            for element in root.iter(f"{W}*")
        )
        return max(
            (int(value) for value in ids if value.isdecimal() and len(value) < 10), default=0
        )
