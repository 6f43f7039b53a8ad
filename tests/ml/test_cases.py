"""Each case in cases.jsonl stands for a kind of fault. The cases are model-labelled."""

import json
import re
from pathlib import Path

import pytest

CASES = [
    json.loads(line)
    for line in Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()
]


def cases_with(*keys):
    chosen = [case for case in CASES if any(key in case for key in keys)]
    return pytest.mark.parametrize(
        "case", chosen, ids=[f"{c['kind']}: {c['text'][:30]}" for c in chosen]
    )


@cases_with("target")
def test_suggestions(engine, case):
    text = case["text"]
    start = text.index(case["target"])
    edited = [s.edit.apply(text) for s in engine.suggest(text, start, start + len(case["target"]))]
    if "offers" in case:
        assert set(edited[:3]) & set(case["offers"]), edited
    for pattern in case.get("never", []):
        assert not [result for result in edited if re.search(pattern, result)]


@cases_with("flag", "leave")
def test_highlights(engine, case):
    text = case["text"]
    highlights = engine.analyze(text, format=case.get("format", "text")).highlights

    def is_highlighted(words):
        start = text.index(words)
        return any(h.start < start + len(words) and start < h.end for h in highlights)

    assert [words for words in case.get("flag", []) if not is_highlighted(words)] == []
    assert [words for words in case["leave"] if is_highlighted(words)] == []


@cases_with("sentences")
def test_sentences(engine, case):
    assert len(engine.analyze(case["text"]).sentences) == case["sentences"]


@cases_with("rewrite_to")
def test_rewrites(engine, case):
    (sentence,) = engine.rewrite(case["text"], grade=case["rewrite_to"]).sentences
    for text in (sentence.text, *(other.text for other in sentence.alternatives)):
        assert [pattern for pattern in case["keep"] if not re.search(pattern, text)] == [], text
        assert [pattern for pattern in case.get("never", []) if re.search(pattern, text)] == []
