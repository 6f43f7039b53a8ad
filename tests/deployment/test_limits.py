"""Input at each limit, and input past it, against one real process."""

import io
import json
import socket
import sys
import zipfile
from pathlib import Path

import pytest
from docx.oxml.ns import nsdecls

from app.benchmarks.cluster import temporary_cluster
from app.settings import Settings
from app.web.body_parts import MOST_LINES, MOST_VALUES
from tests.deployment.ledger import document

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="peak memory is read from /proc")
LIMITS = Settings.model_construct()
MOST_MEGABYTES = 500  # that one request may add, for a moment
SENTENCE = "The tenant must obtain a permit. "


@pytest.fixture(scope="module")
def web(engine):
    """Its client gives up after two minutes, which is the cap on time."""
    with temporary_cluster() as cluster:
        web = cluster.web()
        web.wait_until_ready()
        yield web


def repeat(unit, length):
    return (unit * (length // len(unit) + 1))[:length]


def word_file(body, image_bytes=0):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        xml = f"<w:document {nsdecls('w')}><w:body>{body}</w:body></w:document>"
        archive.writestr("word/document.xml", xml)
        archive.writestr("word/media/image1.bmp", bytes(max(0, image_bytes - len(xml))))
    return packed.getvalue()


def text_of(limit, path, unit=SENTENCE, **fields):
    return lambda extra: (path, json.dumps({"text": repeat(unit, limit + extra), **fields}))


def saved(content):
    return "/documents", json.dumps({"name": "a", "content": content}, separators=(",", ":"))


PARAGRAPH = f"<w:p><w:r><w:t>{SENTENCE}</w:t></w:r></w:p>"
# Each gives a path and a body that is `extra` over the limit.
AT_A_LIMIT = {
    "analyze": text_of(LIMITS.max_text_chars, "/analyze"),
    "suggest": text_of(LIMITS.max_text_chars, "/suggest", start=16, end=22),
    "grade": text_of(LIMITS.max_text_chars, "/grade", unit="word "),
    "rewrite": text_of(LIMITS.max_rewrite_chars, "/rewrite", unit="word ", grade=2),
    "rewrite job": text_of(LIMITS.max_text_chars, "/rewrites"),
    "body": lambda extra: ("/analyze", '{"text": "Go."}'.ljust(LIMITS.max_upload_bytes + extra)),
    "document": lambda extra: saved(document(repeat(SENTENCE, LIMITS.max_document_chars + extra))),
    "commas": lambda extra: saved(document(repeat(',[{"\\', LIMITS.max_document_chars + extra))),
    "lines": lambda extra: ("/documents/upload?name=a.md", "a\n" * (MOST_LINES + extra)),
    "values": lambda extra: saved(
        {"type": "doc", "content": [{"type": "text"}] * (MOST_VALUES // 2 - 2 + extra)}
    ),
    "code spans": lambda extra: (
        "/documents/upload?name=a.md",
        repeat("`a` ", LIMITS.max_document_chars + extra),
    ),
    "unpacked": lambda extra: (
        "/documents/upload?name=a.docx",
        word_file(PARAGRAPH, LIMITS.max_unpacked_bytes + extra),
    ),
}
# Within the limits on bytes, but of so many parts that reading them all would take gigabytes.
MANY_PARTS = {
    "short lines": lambda: ("/documents/upload?name=a.txt", "a\n\n" * 3_000_000),
    "long line": lambda: ("/documents/upload?name=a.md", "`a` " * 2_400_000),
    "word breaks": lambda: (
        "/documents/upload?name=a.docx",
        word_file(PARAGRAPH.replace("</w:r>", "<w:br/>" * (MOST_LINES + 1) + "</w:r>")),
    ),
    "word tags": lambda: ("/documents/upload?name=a.docx", word_file("<w:p/>" * 16_000_000)),
    "word paragraphs": lambda: ("/documents/upload?name=a.docx", word_file(PARAGRAPH * 1_400_000)),
    "nodes": lambda: saved({"type": "doc", "content": [{"type": "text"}] * 600_000}),
    "bad nodes": lambda: saved({"type": "doc", "content": [{}] * 3_000_000}),
    "kept spans": lambda: ("/rewrite", '{"text":"a","keep":[' + "{}," * 3_000_000 + "{}]}"),
    "glossary rows": lambda: ("/glossary/csv", "term,action,text\n" + "a,keep,\n" * 1_200_000),
}


def post(web, path, body):
    Path(f"/proc/{web.child.pid}/clear_refs").write_text("5")  # resets the peak
    before, headers = web.megabytes(), {"Content-Type": "application/json"}
    reply = web.client.post(f"/api/v1{path}", content=body, headers=headers)
    print(reply.status_code, reply.elapsed, f"{web.peak_megabytes() - before:.0f} MB more")
    assert web.peak_megabytes() - before < MOST_MEGABYTES
    return reply


@pytest.mark.parametrize("name", AT_A_LIMIT)
def test_input_at_a_limit_works_and_one_more_is_refused(web, name):
    assert post(web, *AT_A_LIMIT[name](0)).is_success
    assert post(web, *AT_A_LIMIT[name](1)).json()["error"]["code"] == "too_large"


@pytest.mark.parametrize("name", MANY_PARTS)
def test_input_of_millions_of_parts_is_refused(web, name):
    assert post(web, *MANY_PARTS[name]()).json()["error"]["code"] == "too_large"


@pytest.mark.parametrize(
    "rest",
    [b"Content-Length: 99999999999\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\nffffff\r\n"],
    ids=["declared", "chunked"],
)
def test_a_long_body_is_refused_before_it_ends(web, rest):
    with socket.create_connection(("127.0.0.1", web.port), timeout=20) as connection:
        connection.sendall(b"POST /api/v1/analyze HTTP/1.1\r\nHost: localhost\r\n" + rest)
        if b"chunked" in rest:
            connection.sendall(b" " * (LIMITS.max_upload_bytes + 1))
        assert connection.recv(12) == b"HTTP/1.1 413"
