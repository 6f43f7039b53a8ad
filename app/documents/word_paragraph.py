"""One WordprocessingML paragraph: its text, and edits that leave all else as it was."""

import re
from collections.abc import Iterator
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count, groupby

from lxml import etree

from app.documents.content import MarkType, Run
from ml.results import Edit
from ml.text.spans import Span

Element = etree._Element
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_CHARACTERS = {
    f"{W}tab": "\t",
    f"{W}br": "\n",
    f"{W}cr": "\n",
    f"{W}noBreakHyphen": "\u2011",
    f"{W}softHyphen": "\u00ad",
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_EMPHASIS: dict[str, MarkType] = {"i": "em", "b": "strong"}
_LINKS = (f"{W}hyperlink", f"{W}fldSimple")
_FIELD_STEPS = {"begin": 1, "end": -1}
_NOTE_MARKS = (f"{W}footnoteReference", f"{W}endnoteReference")
_WORDS = re.compile(r"\w(?:.*\w)?", re.DOTALL)
_LAST_WORD = re.compile(r"(\w+)[,;:)”’\"]*$")


class Revisions:
    """Makes the elements that mark tracked changes, with ids that the file does not use."""

    def __init__(self, first_id: int) -> None:
        self._ids = count(first_id)
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def next_id(self) -> str:
        return str(next(self._ids))

    def mark(self, kind: str) -> Element:
        attributes = {f"{W}id": self.next_id(), f"{W}author": "Plainer", f"{W}date": self._date}
        return etree.Element(f"{W}{kind}", attributes)


def _parent(element: Element) -> Element:
    parent = element.getparent()
    assert parent is not None
    return parent


def _text_of(piece: Element) -> str:
    if piece.tag == f"{W}t":
        return (piece.text or "").replace("\n", " ")
    is_page_break = piece.get(f"{W}type") in ("page", "column")
    return "" if is_page_break else _CHARACTERS.get(str(piece.tag), "")


def _emphasis(run: Element) -> list[MarkType]:
    flags = ((run.find(f"{W}rPr/{W}{tag}"), mark) for tag, mark in _EMPHASIS.items())
    return [
        m for flag, m in flags if flag is not None and flag.get(f"{W}val") not in ("0", "false")
    ]


def _set_text(piece: Element, text: str) -> Element:
    piece.text = text
    piece.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    return piece


def _empty_like(run: Element | None) -> Element:
    twin = etree.Element(f"{W}r")
    if run is not None and (formatting := run.find(f"{W}rPr")) is not None:
        twin.append(deepcopy(formatting))
        etree.strip_elements(twin, f"{W}rPrChange")  # a copy would repeat its id
    return twin


def _new_run(text: str, model: Element | None) -> Element:
    run = _empty_like(model)
    for part in filter(None, re.split("([\t\n])", _NOT_IN_XML.sub("", text))):
        if part in "\t\n":
            etree.SubElement(run, f"{W}tab" if part == "\t" else f"{W}br")
        else:
            _set_text(etree.SubElement(run, f"{W}t"), part)
    return run


def _isolate(piece: Element) -> Element:
    """Give a piece a run of its own, so that a footnote mark beside it is never caught up."""
    run = _parent(piece)
    for other in reversed([child for child in run if child.tag != f"{W}rPr"][1:]):
        twin = _empty_like(run)
        twin.append(other)
        run.addnext(twin)
    return _parent(piece)


class Paragraph:
    def __init__(self, element: Element) -> None:
        self.element = element

    def _pieces(self) -> Iterator[tuple[int, Element, str]]:
        """Each visible piece of text with its offset. Deleted text and text boxes are not ours."""
        offset = 0
        for run in self.element.iter(f"{W}r"):
            if next(run.iterancestors(f"{W}p", f"{W}del", f"{W}moveFrom")) is self.element:
                for piece in list(run):
                    if text := _text_of(piece):
                        yield offset, piece, text
                        offset += len(text)

    @property
    def text(self) -> str:
        return "".join(text for *_, text in self._pieces())

    def _linked(self) -> set[Element]:
        """The pieces in a link or a field."""
        linked, depth = set(), 0
        for piece in self.element.iterfind(f".//{W}r/*"):
            depth = max(0, depth + _FIELD_STEPS.get(piece.get(f"{W}fldCharType", ""), 0))
            if depth or next(piece.iterancestors(*_LINKS), None) is not None:
                linked.add(piece)
        return linked

    def _marked_pieces(self) -> Iterator[tuple[int, Element, str, list[MarkType]]]:
        linked = self._linked()
        for offset, piece, text in self._pieces():
            link: list[MarkType] = ["link"] if piece in linked else []
            yield offset, piece, text, link + _emphasis(_parent(piece))

    def runs(self) -> Iterator[Run]:
        return ((text, marks) for *_, text, marks in self._marked_pieces())

    def _spans_with(self, mark: MarkType) -> Iterator[Span]:
        for has_it, pieces in groupby(self._marked_pieces(), lambda piece: mark in piece[3]):
            offsets, _, texts, _ = zip(*pieces, strict=True)
            if has_it and (words := _WORDS.search("".join(texts))):
                yield Span(offsets[0] + words.start(), offsets[0] + words.end())

    def _noted_words(self) -> Iterator[Span]:
        """A note's mark inside a sentence belongs to the word before it."""
        ends = {piece: offset + len(text) for offset, piece, text in self._pieces()}
        text, end = self.text, 0
        for piece in self.element.iterfind(f".//{W}r/*"):
            end = ends.get(piece, end)
            if piece.tag in _NOTE_MARKS and (
                word := _LAST_WORD.search(text, max(0, end - 50), end)
            ):
                yield Span(*word.span(1))

    def fixed_spans(self) -> list[Span]:
        """Words that a rewrite must keep, since something that is not text hangs on them."""
        return [*self._spans_with("link"), *self._noted_words()]

    def anchors(self) -> list[Span]:
        return [*self.fixed_spans(), *self._spans_with("strong"), *self._spans_with("em")]

    def _split_at(self, position: int) -> None:
        for offset, piece, text in self._pieces():
            if offset < position < offset + len(text):
                piece.addnext(_set_text(etree.Element(piece.tag), text[position - offset :]))
                _set_text(piece, text[: position - offset])
                return

    def apply(self, edit: Edit, revisions: Revisions | None) -> None:
        """The new text takes the formatting of the first character that it replaces."""
        self._split_at(edit.start)
        self._split_at(edit.end)
        pieces = [piece for offset, piece, _ in self._pieces() if edit.start <= offset < edit.end]
        if not (old := list(map(_isolate, pieces))):
            self._add(edit, revisions)
        elif edit.text:
            anchor = old[0]
            while (following := anchor.getnext()) is not None and following in old:
                anchor = following
            _insert(_new_run(edit.text, old[0]), anchor, revisions, after=True)
        for run in old:
            _delete(run, revisions)

    def _add(self, edit: Edit, revisions: Revisions | None) -> None:
        """Added text joins its plainer neighbour, so that a link or a bold word does not spread."""
        if not edit.text:
            return
        pieces = list(self._marked_pieces())
        beside = [p for p in pieces if p[0] <= edit.start <= p[0] + len(p[2])]
        offset, piece, _, marks = min(beside, key=lambda p: ("link" in p[3], len(p[3])))
        after, anchor = offset < edit.start, _isolate(piece)
        model: Element | None = anchor
        if "link" in marks and len(beside) == 1:  # the paragraph begins or ends with the link
            model = next((_parent(p[1]) for p in pieces if "link" not in p[3]), None)
            anchor = [child for child in self.element if child.tag != f"{W}pPr"][-1 if after else 0]
        _insert(_new_run(edit.text, model), anchor, revisions, after=after)

    def remove(self, revisions: Revisions | None) -> None:
        """The paragraph itself stays if it holds more than text, or ends a cell or a section."""
        self.apply(Edit(0, len(self.text), ""), revisions)
        element = self.element
        others = (f"{W}r/{W}*", f"{W}bookmarkStart", f"{W}bookmarkEnd", f"{W}sectPr")
        rest = (found.tag for path in others for found in element.iterfind(f".//{path}"))
        is_last = next(element.itersiblings(f"{W}p"), None) is None
        if is_last or set(rest) - {f"{W}rPr", f"{W}delText"}:
            return
        if revisions:
            _mark_paragraph(element, revisions.mark("del"))
        else:
            _parent(element).remove(element)

    def add_sibling(self, text: str, revisions: Revisions | None, *, after: bool) -> None:
        """A new paragraph in this one's style."""
        twin = etree.Element(f"{W}p")
        if (style := self.element.find(f"{W}pPr")) is not None:
            twin.append(deepcopy(style))
            etree.strip_elements(twin, *(f"{W}{tag}" for tag in ("sectPr", "pPrChange", "rPr")))
        models = [_parent(piece) for _, piece, _ in self._pieces()]
        twin.append(run := _new_run(text, models[-1] if models else None))
        if revisions:
            _wrap(run, revisions.mark("ins"))
            _mark_paragraph(twin, revisions.mark("ins"))
        (self.element.addnext if after else self.element.addprevious)(twin)


def _wrap(run: Element, wrapper: Element) -> Element:
    run.addprevious(wrapper)
    wrapper.append(run)
    return wrapper


def _insert(run: Element, anchor: Element, revisions: Revisions | None, *, after: bool) -> None:
    (anchor.addnext if after else anchor.addprevious)(run)
    if not revisions:
        return
    ours = _wrap(run, revisions.mark("ins"))
    if (theirs := _parent(ours)).tag in (f"{W}ins", f"{W}moveTo"):  # insertions cannot nest
        rest = deepcopy(theirs)
        rest[:] = []
        rest.set(f"{W}id", revisions.next_id())
        rest.extend(list(ours.itersiblings()))
        theirs.addnext(rest)
        theirs.addnext(ours)


def _delete(run: Element, revisions: Revisions | None) -> None:
    if not revisions:
        _parent(run).remove(run)
        return
    for piece in run.iterfind(f"{W}t"):
        _set_text(piece, piece.text or "").tag = f"{W}delText"
    _wrap(run, revisions.mark("del"))


def _mark_paragraph(paragraph: Element, revision: Element) -> None:
    if (style := paragraph.find(f"{W}pPr")) is None:
        paragraph.insert(0, style := etree.Element(f"{W}pPr"))
    if (mark := style.find(f"{W}rPr")) is None:
        style.insert(
            len(style) - len(style.findall(f"{W}pPrChange")), mark := etree.Element(f"{W}rPr")
        )
    mark.insert(len(mark.findall(f"{W}ins")), revision)
