"""Stretches that are not the writer's prose: code, links, addresses and quotations."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from ml.text.spans import Span

# Every repeat is bounded or anchored, so a scan stays linear on any input.
_MARKUP = re.compile(
    r"""
      (?<!`)(?P<ticks>`{1,20})(?!`)(?:(?!\n\s*\n)[\s\S]){1,1000}?(?<!`)(?P=ticks)(?!`)  # code
    | <!--[\s\S]{0,2000}?-->
    | <(?P<tag>code|pre|script|style|kbd)\b[\s\S]{0,5000}?</(?P=tag)>
    | </?[A-Za-z][^<>]{0,1000}>                             # HTML tag or autolink
    | \]\((?:[^()]|\([^()]{0,200}\)){0,1000}\)              # link target
    | \]\[[^\]\n]{0,200}\] | \[\^[^\]\n]{1,200}\]           # link or footnote label
    | \{[{%:][^{}\n]{0,300}\}\}?                            # template field
    | &\w{1,20};
    """,
    re.VERBOSE,
)
_FENCED = re.compile(r"^[ \t]*(```|~~~)[\s\S]*?(?:^[ \t]*\1|\Z)", re.MULTILINE)
# A run without spaces that holds a sign of an address, a path or an identifier.
_TECHNICAL = re.compile(
    r"://|@\w|^\W*[#$]\w|[^\W_]_+[^\W_]|\w\(\)|\w=|[a-z][A-Z]|\\\w|::|^\W*--\w|^[.~]*/\w"
    r"|\w\w\.[a-z]{2}|\w/[\w.-]+/\w"
)
_PLAIN_WORD_OR_RUN = re.compile(r"(?<!\S)(?![A-Za-z][a-z]*[,.]?(?!\S))\S+")
_QUOTATION = re.compile(
    r"""“(?:(?!\n\s*\n)[^“”]){1,1500}”
    | (?<![\w"])"(?=\S)(?:(?!\n\s*\n)[^"]){1,1500}(?<=\S)"(?!\w)
    | «[^«»]{1,1500}»
    | (?<!\w)['‘](?=\w)(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,500}['’](?!\w)
    | ^[ ]{0,3}>.*""",
    re.VERBOSE | re.MULTILINE,
)
_FRONT_MATTER = re.compile(
    r"\A\ufeff?(---|\+\+\+)[ \t]*[\r\n][\s\S]*?(?<=[\r\n])(?:\1|\.\.\.)[ \t]*(?![^\r\n])"
)
_LINK_DEFINITION = re.compile(
    r"^[ ]{0,3}\[[^\]^\n]{1,200}\]:[ \t]*(?:\r?\n[ \t]*)?[^\r\n]*", re.MULTILINE
)
_MARKDOWN = MarkdownIt("commonmark").disable("inline")


def find_code(text: str, *, markdown: bool) -> list[Span]:
    """Code, markup, links and addresses: never read as words."""
    spans = [Span(*match.span()) for match in _MARKUP.finditer(text)]
    spans += (
        _markdown_blocks(text) if markdown else (Span(*m.span()) for m in _FENCED.finditer(text))
    )
    for run in _PLAIN_WORD_OR_RUN.finditer(blank_out(text, spans)):
        if _TECHNICAL.search(run.group()[:300]):
            closers = '.,;:!?"”’' + ("" if "(" in run.group() else ")")
            spans.append(Span(run.start(), run.start() + len(run.group().rstrip(closers))))
    return spans


def find_quotations(text: str) -> list[Span]:
    return [Span(*match.span()) for match in _QUOTATION.finditer(text)]


def blank_out(text: str, spans: list[Span], fill: str = " ") -> str:
    """The text with these spans filled. Offsets and line breaks stay where they were."""
    parts, position = [], 0
    for start, end in sorted(spans):
        if end > position:
            start = max(start, position)
            parts += [text[position:start], re.sub(r"[^\r\n]", fill, text[start:end])]
            position = end
    return "".join([*parts, text[position:]])


def _markdown_blocks(text: str) -> Iterator[Span]:
    if front_matter := _FRONT_MATTER.match(text):
        yield Span(*front_matter.span())
        text = blank_out(text, [Span(*front_matter.span())])
    line_starts = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text)), len(text)]
    for token in _MARKDOWN.parse(text):
        if token.type in ("fence", "code_block") and token.map:
            yield Span(line_starts[token.map[0]], line_starts[token.map[1]])
    yield from (Span(*match.span()) for match in _LINK_DEFINITION.finditer(text))
