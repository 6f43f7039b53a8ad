"""Sentences with a target word and the substitutes that people gave for it."""

import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

_OWN_EXAMPLES = Path(__file__).with_name("examples.txt")


@dataclass(frozen=True)
class Item:
    text: str
    start: int
    end: int
    votes: dict[str, float]  # lower-case substitute -> votes; never the target itself
    source: str
    tag: str = ""  # Penn tag, where the data gives one

    @property
    def target(self) -> str:
        return self.text[self.start : self.end]


def detokenize(text: str) -> str:
    text = text.replace("-LRB-", "(").replace("-RRB-", ")").replace("`` ", '"').replace(" ''", '"')
    text = re.sub(r" ([.,;:!?%)]|'s\b|n't\b|'re\b|'ve\b|'ll\b|'m\b|'d\b)", r"\1", text)
    return re.sub(r"([($]) ", r"\1", " ".join(text.split()))


def locate(text: str, target: str, votes: dict[str, float], source: str, tag: str = "") -> Item:
    """These sets give no offsets, so take the first whole-word match."""
    pattern = re.escape(target)
    match = (
        re.search(rf"(?<![\w-]){pattern}(?![\w-])", text)
        or re.search(rf"\b{pattern}\b", text, re.I)
        or re.search(pattern, text, re.I)
    )
    if not match:
        raise LookupError(f"{source}: {target!r} is not in {text!r}")
    votes = {word: n for word, n in votes.items() if word and word != target.lower()}
    return Item(text, *match.span(), votes, source, tag)


def _tally(answers: list[str]) -> dict[str, float]:
    return dict(Counter(answer.strip(' "\r').lower() for answer in answers))


def read_tsar(data: Path, part: str) -> list[Item]:
    """Non-commercial: for evaluation only. `part` is `trial` or `test`."""
    path = data / f"substitution/tsar2022/tsar2022_en_{part}_gold.tsv"
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines() if line)
    return [locate(row[0], row[1], _tally(row[2:]), "tsar") for row in rows]


def read_lexmturk(data: Path) -> list[Item]:
    lines = (data / "substitution/lexmturk/lex.mturk.txt").read_text("latin-1").split("\n")
    items = []
    for sentence, target, *answers in (line.split("\t") for line in lines[1:] if line.strip()):
        if sentence.startswith('"') and sentence.endswith('"'):
            sentence = sentence[1:-1].replace('""', '"')
        items.append(locate(detokenize(sentence), target, _tally(answers), "lexmturk"))
    return items


def read_own_items(path: Path = _OWN_EXAMPLES) -> list[Item]:
    """The project's model-labelled sentences: `text with a [target] | best, next best`."""
    items = []
    for line in path.read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            marked, _, answers = line.partition(" |")
            ranked = enumerate(filter(None, answers.strip().split(", ")), start=1)
            text = marked.replace("[", "").replace("]", "")
            votes = {answer: 1 / rank for rank, answer in ranked}
            items.append(Item(text, marked.index("["), marked.index("]") - 1, votes, "own"))
    return items


def sentence_key(text: str) -> str:
    """Equal for the same sentence in two data sets, however each tokenised it."""
    return re.sub("[^a-z]", "", text.lower())[:40]


def read_benchls(data: Path) -> list[Item]:
    """The items that LexMTurk lacks. They have ranks, which become 1 / rank votes."""
    known = {sentence_key(item.text) for item in read_lexmturk(data)}
    items = []
    for line in (data / "substitution/benchls/BenchLS.txt").read_text("utf-8").splitlines():
        sentence, target, _, *ranked = line.split("\t")
        text = detokenize(sentence)
        if sentence_key(text) not in known:
            pairs = (entry.split(":", 1) for entry in ranked)
            votes = {word.lower(): 1 / int(rank) for rank, word in pairs}
            items.append(locate(text[0].upper() + text[1:], target, votes, "benchls"))
    return items


def _load_swords(data: Path, part: str) -> Any:
    path = data / f"substitution/swords/swords-v1.1_{part}.json.gz"
    return json.loads(gzip.decompress(path.read_bytes()))


def read_swords_dev(data: Path) -> list[Item]:
    """Lemmatised substitutes that half the judges or more accepted, with their share."""
    swords = _load_swords(data, "dev")
    votes: dict[str, dict[str, float]] = defaultdict(dict)
    for key, entry in swords["substitutes"].items():
        labels = swords["substitute_labels"][key]
        share = sum(label.startswith("TRUE") for label in labels) / len(labels)
        if share >= 0.5:
            votes[entry["target_id"]][entry["substitute"].lower()] = share
    items = []
    for key, target in swords["targets"].items():
        text = re.sub(r"\s", " ", swords["contexts"][target["context_id"]]["context"])
        start = target["offset"]
        items.append(Item(text, start, start + len(target["target"]), votes[key], "swords"))
    return items


def read_coinco(data: Path) -> Iterator[list[Item]]:
    """For each sentence, its tagged targets with lemmatised substitutes.

    SWORDS is drawn from this set, so the targets of its test split are left out.
    """
    tested = _load_swords(data, "test")["targets"].values()
    withheld = {key for target in tested for key in target["extra"]["coinco_ids"]}
    with gzip.open(data / "substitution/coinco/coinco_patched.xml.gz") as file:
        root = ElementTree.parse(file).getroot()
    for sentence in root.iter("sent"):
        text = " ".join(sentence.findtext("targetsentence", "").split())
        items, position = [], 0
        for token in sentence.iter("token"):
            word = token.attrib["wordform"]
            start = text.find(word, position)
            if start < 0 or start > position + 3:
                continue
            position = start + len(word)
            found = token.iter("subst")
            votes = {s.attrib["lemma"].lower(): float(s.attrib["freq"]) for s in found}
            if votes and token.attrib["id"] not in withheld:
                items.append(Item(text, start, position, votes, "coinco", token.attrib["posMASC"]))
        if items:
            yield items
