import pytest

from app.scheduler import Priority
from tests.app.rewriting.texts import EASY, HARD, TEXT


def rewrite(actor, text, **options):
    return actor.call("POST", "/rewrite", {"text": text, "grade": 5, **options})


def drafts(reply):
    rewritten = [s for s in reply["sentences"] if s["status"] == "rewritten"]
    assert rewritten, reply
    return [draft["text"] for s in rewritten for draft in (s, *s["alternatives"])]


def stretch(text, words):
    return {"start": text.index(words), "end": text.index(words) + len(words)}


def test_each_sentence_is_graded_as_the_engine_grades_it(local, engine):
    reply = local.call("POST", "/grade", {"text": f"{TEXT} {TEXT}"})
    easy, *hard = reply["sentences"][:4]
    assert [TEXT[s["start"] : s["end"]] for s in (easy, *hard)] == [EASY, *HARD]
    assert 2 <= easy["grade"] < reply["grade"] < max(s["grade"] for s in hard) <= 12
    assert [s["grade"] for s in reply["sentences"]] == [
        s.grade for s in engine.grade(f"{TEXT} {TEXT}").sentences
    ]
    assert local.call("POST", "/grade", {"text": " "}) == {"grade": None, "sentences": []}


def test_a_rewrite_is_easier_and_offsets_count_utf16_units(local):
    text = f"🙂🙂\n\n{TEXT}"
    reply = rewrite(local, text, offsets="utf16")
    units = text.encode("utf-16-le")
    for s in reply["sentences"]:
        assert units[2 * s["start"] : 2 * s["end"]].decode("utf-16-le") == s["source"]
        assert (s["grade"] < s["source_grade"]) == (s["status"] == "rewritten")
        assert (s["text"] == s["source"]) == (s["status"] != "rewritten")
        assert bool(s["reason"]) == (s["status"] == "withheld")
    assert reply["sentences"][0]["status"] == "unchanged"
    assert reply["text"] == "🙂🙂\n\n" + " ".join(s["text"] for s in reply["sentences"]) != text
    graded = local.call("POST", "/grade", {"text": text, "offsets": "utf16"})["sentences"]
    assert [(s["start"], s["grade"]) for s in graded] == [
        (s["start"], s["source_grade"]) for s in reply["sentences"]
    ]


def test_the_glossary_and_kept_spans_are_obeyed(local):
    local.call("POST", "/glossary", {"term": "resident", "action": "replace", "text": "tenant"})
    local.call("POST", "/glossary", {"term": "notify", "action": "keep"})
    local.call("POST", "/glossary", {"term": "try", "action": "never"})
    reply = rewrite(local, TEXT, keep=[stretch(TEXT, "documentation")])
    for draft in drafts(reply):
        assert "resident" not in draft
        assert "try" not in draft.split()
    assert reply["text"].count("notify") == 2
    assert reply["text"].count("residents") + reply["text"].count("tenants") == 2
    assert "documentation" in reply["text"]


def test_markdown_keeps_its_code_links_and_line_breaks(local):
    code = f"```\n{HARD[0]}\n```\n\n"
    items = [f"- {sentence}".replace(" the ", "\n  the ", 1) for sentence in HARD]
    text = code + "\n".join(items).replace("repairs", "[repairs](/utilize)")
    result = rewrite(local, text, format="markdown")["text"]
    assert result != text
    assert result.startswith(f"{code}- ")
    for kept in ("[repairs](/utilize)", "\n- ", "\n  "):
        assert result.count(kept) == text.count(kept)


def test_the_limit_counts_what_is_to_be_rewritten(local, settings):
    settings.max_rewrite_chars = len(HARD[1])
    refusal = local.request("POST", "/rewrite", {"text": TEXT})
    assert refusal.status_code == 413
    assert "/api/v1/rewrites" in refusal.json()["error"]["message"]
    (sentence,) = rewrite(local, TEXT, within=stretch(TEXT, HARD[1]))["sentences"]
    assert sentence["source"] == HARD[1]


@pytest.mark.parametrize("path", ["/rewrite", "/rewrites"])
def test_bad_requests_are_refused(local, path):
    for bad in (
        {"grade": 13},
        {"format": "html"},
        {"within": {"start": 3, "end": 3}},
        {"keep": [{"start": 0, "end": 99}]},
        {"keep": [{"start": 0, "end": 1}], "offsets": "utf16"},
    ):
        assert local.request("POST", path, {"text": f"🙂 {EASY}", **bad}).status_code == 422, bad


def test_each_sentence_is_a_turn_of_the_lowest_priority(local, services, monkeypatch):
    turns, call = [], services.models.call
    monkeypatch.setattr(
        services.models,
        "call",
        lambda priority, work: turns.append(priority) or call(priority, work),
    )
    rewrite(local, f"{EASY} {EASY} {EASY}")
    assert turns.count(max(Priority)) == 3
