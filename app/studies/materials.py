"""From a researcher's file to tasks of five to ten sentences."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

from app.spreadsheets import read_table
from app.textfiles import decode
from app.web.schemas import storable
from ml.errors import InvalidInput
from ml.text.sentences import split_sentences

_FEWEST_SENTENCES, _MOST_SENTENCES = 5, 10
_LONGEST_SENTENCE = 2_000
_CWI_COLUMNS = 11
_WIKINEWS_TAG = re.compile(r"#\d+-\d+ ")


class Passage(NamedTuple):
    text: str
    spans: list[tuple[int, int]] | None = None  # the highlights, if they are given


Sentences = list[Passage]  # of one text, each with the space that follows it


def sentences_of(text: str) -> Sentences:
    text = re.sub(r"\r\n?", "\n", text)
    starts = [span.start for span in split_sentences(text)]
    return [Passage(text[start:end]) for start, end in pairwise([*starts, len(text)])]


def _json_lines(lines: list[str]) -> Iterator[str]:
    for number, line in enumerate(lines, start=1):
        if line.strip():
            try:
                text = json.loads(line)["text"]
            except (ValueError, TypeError, KeyError, RecursionError):
                text = None
            if not isinstance(text, str):
                raise InvalidInput(f'Line {number} is not a JSON object with a "text" string.')
            yield storable(text)


def _cwi(lines: list[str], least_votes: int) -> list[Sentences]:
    hits: dict[str, dict[str, list[tuple[int, int]]]] = {}
    for number, line in enumerate(lines, start=1):
        if line.strip():
            try:
                hit, sentence, start, end, target, _, _, native, other, _, _ = line.rstrip().split(
                    "\t"
                )
                if sentence[int(start) : int(end)] != target:
                    raise ValueError
                votes = int(native) + int(other)
            except ValueError:
                raise InvalidInput(
                    f"Line {number} is not a CWI 2018 row: 11 columns, with matching offsets."
                ) from None
            cut = tag.end() if (tag := _WIKINEWS_TAG.match(sentence)) else 0
            spans = hits.setdefault(hit, {}).setdefault(sentence[cut:], [])
            if votes >= least_votes and int(start) >= cut:
                spans.append((int(start) - cut, int(end) - cut))
    return [[Passage(f"{text} ", spans) for text, spans in hit.items()] for hit in hits.values()]


def read_file(name: str, content: bytes, least_votes: int = 2) -> list[Sentences]:
    """`least_votes` is how many readers must have marked a CWI span for it to be highlighted."""
    suffix = PurePath(name).suffix.lower()
    if suffix not in (".txt", ".md", ".csv", ".tsv", ".jsonl"):
        raise InvalidInput(
            "Give a .txt, .csv, .tsv or .jsonl file. Save a spreadsheet as CSV first."
        )
    text = decode(content).text
    lines = re.split(r"\r\n?|\n", text)
    cells = next(filter(str.strip, lines), "").rstrip().split("\t")
    if len(cells) == _CWI_COLUMNS and cells[2].isdigit():
        return _cwi(lines, least_votes)
    if suffix == ".jsonl":
        texts = list(_json_lines(lines))
    elif suffix in (".csv", ".tsv"):
        texts = [
            row["text"] for _, row in read_table(text, {"text": ("texts", "sentence", "passage")})
        ]
    else:
        texts = [text]
    return [sentences_of(each) for each in texts]


def _join(sentences: Sequence[Passage]) -> Passage:
    text, spans = "", []
    for sentence in sentences:
        spans += [(len(text) + start, len(text) + end) for start, end in sentence.spans or []]
        text += sentence.text
    return Passage(text.rstrip(), None if sentences[0].spans is None else spans)


def cut_into_tasks(texts: Sequence[Sentences]) -> list[Passage]:
    """Short texts are put together. A task is under five sentences only if the whole batch is."""
    groups: list[Sentences] = []
    for *body, last in filter(None, texts):
        if not groups or len(groups[-1]) >= _FEWEST_SENTENCES:
            groups.append([])
        groups[-1] += [*body, last._replace(text=f"{last.text.rstrip()}\n\n")]
    if not groups:
        raise InvalidInput("There is no text to make tasks from.")
    if len(groups) > 1 and len(groups[-1]) < _FEWEST_SENTENCES:
        groups[-2:] = [groups[-2] + groups[-1]]
    if long := next(
        (s for group in groups for s in group if len(s.text) > _LONGEST_SENTENCE), None
    ):
        raise InvalidInput(
            f"The sentence {long.text[:40]!r}… is over {_LONGEST_SENTENCE:,} characters. Split it."
        )
    tasks = []
    for group in groups:
        count = math.ceil(len(group) / _MOST_SENTENCES)
        cuts = [len(group) * n // count for n in range(count + 1)]
        tasks += [_join(group[start:end]) for start, end in pairwise(cuts)]
    return tasks
