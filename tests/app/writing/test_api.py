import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.writing.offsets import Offsets
from tests.support import eventually, span

TEXT = "🙂🙂 Please utilize the ramp."


def test_health(client):
    assert client.get("/healthz").status_code == 200
    eventually(lambda: client.get("/readyz").status_code == 200)


@pytest.mark.parametrize(("unit", "start"), [("codepoints", 10), ("utf16", 12)])
def test_offsets_are_in_the_callers_units_both_ways(local, unit, start):
    place = {"start": start, "end": start + 7}
    analysis = local.call("POST", "/analyze", {"text": TEXT, "offsets": unit})
    assert analysis["highlights"][0].items() >= {**place, "text": "utilize"}.items()
    assert analysis["sentences"] == [{"start": 0, "end": start + 17}]
    reply = local.call("POST", "/suggest", {"text": TEXT, "offsets": unit, **place})
    assert reply["model"] == "shipped"
    assert reply["candidates"][0]["edit"] == {**place, "text": "use"}
    assert local.call("POST", "/complexity", {"text": TEXT, "offsets": unit, **place})["complex"]


@given(st.text(alphabet="a🙂", max_size=12))
def test_utf16_offsets_round_trip(text):
    offsets = Offsets(text, "utf16")
    for index in range(len(text) + 1):
        assert offsets.outward(index) == len(text[:index].encode("utf-16-le")) // 2
        assert offsets.inward(offsets.outward(index)) == index


@pytest.mark.parametrize(
    ("path", "body", "status", "code"),
    [
        ("/suggest", {"text": "Go.", "start": 2, "end": 9}, 422, "invalid_span"),
        ("/suggest", {"text": "Go.", "start": 1, "end": -(10**22)}, 422, "invalid_span"),
        ("/complexity", {"text": "Go.", "start": -1, "end": 1}, 422, "invalid_span"),
        ("/suggest", {"text": TEXT, "start": 1, "end": 5, "offsets": "utf16"}, 422, "invalid_span"),
        ("/suggest", {"text": "Go."}, 422, "invalid_input"),
        ("/analyze", {"text": "Go.", "grade": 13}, 422, "invalid_input"),
        ("/analyze", ["text"], 422, "invalid_input"),
        ("/analyze", {"text": "a" * 200_001}, 413, "too_large"),
        ("/nowhere", {}, 404, "not_found"),
    ],
)
def test_bad_requests_get_the_error_shape(local, path, body, status, code):
    reply = local.request("POST", path, body)
    assert (reply.status_code, reply.json()["error"]["code"]) == (status, code)
    assert reply.json()["error"]["message"]


@pytest.mark.parametrize("content", [b"{", b"\xff\xfe\xfd", b"[" * 100_000])
def test_bad_json(client, content):
    reply = client.post(
        "/api/v1/analyze", content=content, headers={"Content-Type": "application/json"}
    )
    assert reply.status_code == 400
    assert reply.json()["error"]["message"]


def test_half_a_surrogate_pair_is_stored_and_answered(client):
    content = rb'{"text": "\ud83d \u0000 We utilize it.", "start": 7, "end": 14}'
    reply = client.post(
        "/api/v1/suggest", content=content, headers={"Content-Type": "application/json"}
    )
    assert reply.json()["candidates"][0]["edit"] == {"start": 7, "end": 14, "text": "use"}


def test_a_body_with_no_declared_length_is_cut_off_at_the_limit(client):
    chunks = (b" " * 1_000_000 for _ in range(11))
    reply = client.post(
        "/api/v1/analyze", content=chunks, headers={"Content-Type": "application/json"}
    )
    assert (reply.status_code, reply.json()["error"]["code"]) == (413, "too_large")


@pytest.mark.parametrize("unit", ["word ", "a", '"', "`", "<a", "](", ". ", "\n", "> ", "a-"])
def test_text_at_the_limit_is_answered(local, unit):
    text = (unit * 200_000)[:200_000]
    assert "highlights" in local.call("POST", "/analyze", {"text": text, "format": "markdown"})


def test_a_whole_sentence_has_no_substitute(local):
    text = "We will try to find out what went wrong last week."
    assert local.call("POST", "/suggest", span(text, text))["candidates"] == []


def test_summed_counts_score_as_the_whole_text_does(local):
    parts = ["It was an arduous climb.", "Please utilize the door. It is open."]
    whole = local.call("POST", "/analyze", {"text": "\n\n".join(parts)})
    each = [local.call("POST", "/analyze", {"text": part})["readability"] for part in parts]
    names = ("words", "sentences", "syllables", "polysyllables")
    summed = local.call("POST", "/readability", {n: sum(r[n] for r in each) for n in names})
    assert summed == {"readability": whole["readability"], "warnings": whole["warnings"]}
