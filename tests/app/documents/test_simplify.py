import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from typer.testing import CliRunner

from app.cli import cli
from app.documents.word_file import WordFile
from ml.errors import InvalidInput
from tests.app.documents.samples import parts, rejected
from tests.app.rewriting.texts import EASY, HARD, TEXT
from tests.support import environment, plainer

QUOTED = f'"{HARD[0]}"'


@pytest.fixture
def simplify(settings, engine, tmp_path, monkeypatch):
    """In this process, to load the models once."""
    monkeypatch.setattr("app.engines.load_engine", lambda _: engine)
    monkeypatch.chdir(tmp_path)

    def simplify(*arguments, stdin=None):
        command = ["simplify", "--grade", "5", *arguments]
        return CliRunner().invoke(
            cli, command, stdin, environment(settings), catch_exceptions=False
        )

    return simplify


def test_a_new_file_keeps_the_encoding_and_the_withheld_are_listed(settings, tmp_path):
    head = f"---\ntitle: {HARD[1]}\n---\n\n# Café\n\n{QUOTED}\n\n{EASY} "
    source = tmp_path / "notice.md"
    source.write_text(f"{head}{' '.join(HARD)}\n", "utf-16", newline="\r\n")
    before = source.read_bytes()
    run = plainer(settings, "simplify", source, "--grade", "5")
    assert (run.returncode, run.stdout, source.read_bytes()) == (0, "", before)
    written = (tmp_path / "notice.grade5.md").read_bytes()
    assert written != before
    assert written.decode("utf-16").startswith(head.replace("\n", "\r\n"))
    assert f"{source}:7:1: withheld" in run.stderr
    assert "check each rewrite" in run.stderr
    assert not settings.data_dir.exists()


def test_a_diff_standard_output_and_in_place_agree(simplify, tmp_path):
    text = f"Title\n\n{TEXT}"
    (source := tmp_path / "a.txt").write_text(text)
    printed = simplify("-", stdin=text).stdout
    diff = simplify("a.txt", "--diff").stdout.splitlines()
    assert [line for line in diff[2:] if line[0] in "+-"] == [f"-{TEXT}", f"+{printed[7:]}"]
    assert (list(tmp_path.iterdir()), source.read_text()) == ([source], text)
    source.chmod(0o600)
    simplify("a.txt", "--in-place")
    assert (source.read_text(), source.stat().st_mode & 0o777) == (printed, 0o600)


def test_nothing_is_overwritten_unasked(simplify, tmp_path):
    (tmp_path / "a.txt").write_text(EASY)
    (tmp_path / "link.txt").symlink_to("a.txt")
    (earlier := tmp_path / "a.grade5.txt").write_text("Mine.")
    for arguments, message in {
        (): "exists",
        ("-o", "link.txt", "--force"): "is the input",
        ("-o", "."): "is a folder",
        ("-o", "missing/b.txt"): "missing or read-only",
        ("--diff", "--in-place"): "only one",
        ("--tracked",): "Only a Word file",
    }.items():
        with pytest.raises(InvalidInput, match=message):
            simplify("a.txt", *arguments)
    assert earlier.read_text() == "Mine."
    simplify("a.txt", "--force")
    assert earlier.read_text() == EASY


def test_a_word_file_keeps_its_links_and_tracks_the_changes(simplify, tmp_path):
    document = docx.Document()
    for sentence in HARD:
        opening, last = sentence[:-1].rsplit(" ", 1)
        paragraph = document.add_paragraph(f"{opening} ", style="List Bullet")
        link = (
            f'<w:hyperlink {nsdecls("w")} w:anchor="a"><w:r><w:t>{last}</w:t></w:r></w:hyperlink>'
        )
        paragraph._p.append(parse_xml(link))
        paragraph.add_run(".")
    document.save(tmp_path / "a.docx")
    simplify("a.docx", "--tracked", "-o", "b.docx")
    written = (tmp_path / "b.docx").read_bytes()
    assert b'w:author="Plainer"' in parts(written)["word/document.xml"]
    assert WordFile(rejected(written), most_bytes=10**8).content().paragraphs() == HARD
    paragraphs = docx.Document(io.BytesIO(written)).paragraphs
    assert [(p.hyperlinks[0].text, p.style.name) for p in paragraphs] == [
        (sentence[:-1].split()[-1], "List Bullet") for sentence in HARD
    ]
