import json

import pytest

from app.documents.tables import Document
from tests.app.documents.samples import leaflet, packed
from tests.support import count

NOTE = (
    b"# Rules\r\n\r\nResidents must utilize the ramp, and anyone with hypertension should rest.\r\n"
)
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)


def upload(actor, name="rules.md", content=NOTE):
    path = (
        "/documents/"
        + actor.call("POST", "/documents/upload", content=content, params={"name": name})["id"]
    )
    return path, actor.call("GET", path)


def with_edit(document, old, new):
    return {
        "version": document["version"],
        "content": json.loads(json.dumps(document["content"]).replace(old, new)),
    }


def test_open_edit_and_download_with_the_original_kept(local):
    path, document = upload(local, 'a "b"\r\n.md')
    assert local.request("GET", f"{path}/file").content == NOTE
    local.call("PUT", path, with_edit(document, "utilize", "use"))
    reply = local.request("GET", f"{path}/file")
    assert reply.content == NOTE.replace(b"utilize", b"use")
    assert reply.headers["Content-Disposition"].endswith("''a%20%22b%22%0D%0A.md")
    assert local.call("GET", path)["original"] == document["content"]


def test_a_stale_save_is_refused_and_a_repeated_one_is_not(local):
    path, document = upload(local)
    for _ in range(2):
        assert local.call("PUT", path, with_edit(document, "utilize", "use")) == {"version": 2}
    assert local.request("PUT", path, with_edit(document, "utilize", "take")).status_code == 409
    assert b"must use" in local.request("GET", f"{path}/file").content


def test_nobody_else_can_reach_a_document(local, admin):
    path, document = upload(local)
    for other in (admin, admin.add_writer("other")):
        assert other.call("GET", "/documents") == []
        copy = {"name": "x", "content": document["content"], "copy_of": document["id"]}
        calls = [
            ("GET", path),
            ("GET", f"{path}/file"),
            ("GET", f"{path}/report"),
            ("DELETE", path),
        ]
        for call in [
            *calls,
            ("PUT", path, with_edit(document, "a", "a")),
            ("POST", "/documents", copy),
        ]:
            assert other.request(*call).status_code == 404


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.doc", OLD_OFFICE, "Save it as .docx"),
        ("a.docx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "no password"),
        ("a.txt", b"%PDF-1.7", "paste its text"),
        ("a.docx", leaflet()[:5000], "damaged or cut off"),
        ("a.docx", b"", "damaged or cut off"),
        ("a.docx", packed({"word/document.xml": "<w:document"}), "damaged or cut off"),
        ("a.odt", packed({"content.xml": "<a/>"}), "Save it as a Word Document"),
        ("a.docx", packed({"word/document.xml": bytes(100_000_001)}), "Split it"),
        ("a.txt", b"a" * 10_000_001, "Send less"),
        ("a.txt", b"a " * 500_001, "Split it"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\x08\x06", "not a text file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_what_to_do_and_saves_nothing(local, services, name, content, advice):
    reply = local.request("POST", "/documents/upload", content=content, params={"name": name})
    assert reply.status_code in (413, 422)
    assert advice in reply.json()["error"]["message"]
    assert count(services, Document) == 0


def test_the_report(local, client):
    path, document = upload(local)
    local.call("PUT", path, with_edit(document, "Residents must utilize", "You must obtain"))
    report = local.call("GET", f"{path}/report")
    assert (
        report["after"]["readability"]["flesch_kincaid"]
        < report["before"]["readability"]["flesch_kincaid"]
    )
    assert report["hardest_sentences"][0]["text"].startswith("You must obtain")
    words = {word["text"]: word for word in report["hard_words"]}
    assert (
        words["hypertension"]["explanation"]
        == words["hypertension"]["replacements"][0]
        == "high blood pressure"
    )
    assert "<polyline" in client.get(f"{path}/report").text


def test_the_report_counts_a_plural_with_its_singular(local):
    text = b"Some chloroplasts are green. One chloroplast is not."
    key = local.call("POST", "/documents/upload", content=text, params={"name": "a.txt"})["id"]
    (word,) = local.call("GET", f"/documents/{key}/report")["hard_words"]
    assert (word["text"], word["count"]) == ("chloroplast", 2)


def test_documents_and_terms_are_part_of_a_writers_data(local, services):
    upload(local)
    local.call("POST", "/glossary", {"term": "ramp", "action": "keep"})
    assert [record["type"] for record in local.lines("/me/data")] == ["glossary", "document"]
    local.call("DELETE", "/me/data")
    assert local.lines("/me/data") == []


def test_a_document_sent_twice_under_one_id_is_stored_once(local, admin, services):
    query = {"name": "rules.md", "id": "7d0b2c0e-6c1f-4a52-9d0e-3f6a1b2c4d5e"}
    first, second = (
        local.call("POST", "/documents/upload", content=NOTE, params=query) for _ in "12"
    )
    assert (first, first["id"], count(services, Document)) == (second, query["id"], 1)
    for sender, content in ((local, b"Other words."), (admin, NOTE)):
        reply = sender.request("POST", "/documents/upload", content=content, params=query)
        assert reply.status_code == 409
