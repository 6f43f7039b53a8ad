import json

from tests.app.documents.samples import leaflet
from tests.support import plainer

TEXT = "Café rules\n\nPlease utilize the door.\n"


def test_a_folder_in_any_encoding_as_json(settings, tmp_path):
    folder = tmp_path / "texts"
    (folder / ".git").mkdir(parents=True)
    (folder / ".git/skipped.txt").write_text(TEXT, "utf-8")
    for number, (encoding, newline) in enumerate(
        [("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
    ):
        (folder / f"{number}.txt").write_text(TEXT, encoding, newline=newline)
    (folder / "leaflet.docx").write_bytes(leaflet())
    run = plainer(settings, "check", folder, "--format", "json")
    *texts, word = json.loads(run.stdout)
    assert (run.returncode, len(texts)) == (0, 3)
    for result in texts:
        assert [
            (f["line"], f["column"], f["text"], f["suggestions"][0]) for f in result["findings"]
        ] == [(3, 8, "utilize", "use")]
    assert "prior to" in [finding["text"] for finding in word["findings"]]
    assert not settings.data_dir.exists()


def test_standard_input_the_glossary_and_the_grade_limit(settings, local):
    local.call("POST", "/glossary", {"term": "door", "action": "replace", "text": "gate"})
    run = plainer(settings, "check", "--max-grade", "0.5", stdin=TEXT)
    first, second = run.stdout.splitlines()
    assert first.startswith("-:3:8: utilize -> use")
    assert second.startswith("-:3:20: door -> gate")
    assert run.returncode == 1


def test_a_bad_file_exits_2_and_the_rest_are_still_checked(settings, tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.7")
    (tmp_path / "b.md").write_text("`utilize` and utilize", "utf-8")
    run = plainer(
        settings,
        "check",
        "--no-suggestions",
        *(tmp_path / name for name in ("a.pdf", "missing.txt", "b.md")),
    )
    assert (run.returncode, run.stdout) == (2, f"{tmp_path / 'b.md'}:1:15: utilize\n")
    assert "This is a PDF" in run.stderr
    assert "No such file" in run.stderr
