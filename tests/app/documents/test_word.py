import io
import shutil
import subprocess

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from app.documents.word_file import WordFile
from app.documents.word_paragraph import W
from tests.app.documents.samples import leaflet, parts, rejected

LEAFLET = leaflet()


def opened(content=LEAFLET):
    return WordFile(content, most_bytes=10**8)


def texts(content=LEAFLET):
    return opened(content).content().paragraphs()


def edited():
    new = [
        text.replace("utilize", "use").replace("prior to", "before").replace("large", "big")
        for text in texts()
    ]
    new[4] = "Two"
    return new


def test_the_editor_gets_the_structure_and_hears_what_is_unchecked():
    file = opened()
    assert [block.type for block in file.content().content[:3]] == [
        "heading",
        "paragraph",
        "bullet_list",
    ]
    assert texts()[1] == "Please utilize the ramp prior to entering the large hall."
    assert texts()[-1] == "Retain this note."
    assert file.notes == ["Not checked, and left as they are: text in images."]


def test_with_no_edit_the_file_is_the_same():
    assert opened().save(texts()) == LEAFLET


def test_an_edit_across_runs_changes_only_its_text():
    saved = opened().save(edited())
    before, after = parts(LEAFLET), parts(saved)
    assert [name for name in before if before[name] != after[name]] == ["word/document.xml"]
    assert texts(saved) == edited()
    document = docx.Document(io.BytesIO(saved))
    runs = document.paragraphs[1].runs
    assert ["".join(r.text for r in runs if getattr(r, style)) for style in ("bold", "italic")] == [
        "",
        " the ramp before",
    ]
    assert [cell.text for cell in document.tables[0].rows[0].cells] == ["Two", "None", "None"]
    for tag in (b"<w:footnoteReference", b"<w:hyperlink", b"<w:drawing", b"ListBullet"):
        assert after["word/document.xml"].count(tag) == before["word/document.xml"].count(tag)


@pytest.mark.parametrize("tracked", [False, True])
def test_a_link_and_a_note_stay_with_their_words_when_these_move(tracked):
    new = texts()
    new[1] = "Prior: the large hall is prior to go in. Use the ramp for entering it."
    assert [span.of(texts()[1]) for span in list(opened().parts())[1].fixed] == [
        "entering",
        "prior",
    ]
    saved = opened().save(new, tracked=tracked)
    assert texts(saved) == new
    assert [span.of(new[1]) for span in list(opened(saved).parts())[1].fixed] == [
        "entering",
        "prior",
    ]


def test_added_words_do_not_join_a_link_a_field_or_a_bold_word():
    document = docx.Document()
    paragraph = document.add_paragraph()
    for markup in (
        '<w:hyperlink {} w:anchor="top"><w:r><w:t>Visit</w:t></w:r></w:hyperlink>',
        '<w:r {}><w:t xml:space="preserve"> </w:t></w:r>',
        "<w:r {}><w:rPr><w:b/></w:rPr><w:t>soon</w:t></w:r>",
        '<w:r {}><w:t xml:space="preserve">, page </w:t><w:fldChar w:fldCharType="begin"/></w:r>',
        '<w:r {}><w:fldChar w:fldCharType="separate"/><w:t>7</w:t></w:r>',
        '<w:r {}><w:fldChar w:fldCharType="end"/></w:r>',
    ):
        paragraph._p.append(parse_xml(markup.format(nsdecls("w"))))
    document.save(out := io.BytesIO())
    saved = opened(out.getvalue()).save(["Do Visit us soon enough, page 7 says."])
    (block,) = opened(saved).content().content
    assert [(run.text, run.marks[0].type) for run in block.content if run.marks] == [
        ("Visit", "link"),
        ("soon", "strong"),
        ("7", "link"),
    ]


def test_a_new_paragraph_takes_its_neighbours_style_and_a_removed_one_goes():
    new = [*texts()[:2], "Obtain a pass.", "Show it.", *texts()[4:]]
    new.insert(4, "Wait here.")
    del new[0]
    paragraphs = docx.Document(io.BytesIO(opened().save(new))).paragraphs
    assert [(p.text, p.style.name) for p in paragraphs[1:4]] == [
        (text, "List Bullet") for text in new[1:4]
    ]


@given(st.data(), st.booleans())
def test_any_edit_reads_back_and_a_tracked_one_can_be_rejected(data, tracked):
    new = texts()
    for _ in range(data.draw(st.integers(1, 4))):
        index = data.draw(st.integers(0, len(new) - 1))
        start = data.draw(st.integers(0, len(new[index])))
        end = data.draw(st.integers(start, len(new[index])))
        changed = (
            new[index][:start]
            + data.draw(st.sampled_from(["", "x", " <&> ", "a\tb\nc", "|"]))
            + new[index][end:]
        )
        new[index : index + 1] = filter(str.strip, changed.split("|"))
    saved = opened().save(new, tracked=tracked)
    assert texts(saved) == new
    if tracked:
        assert texts(rejected(saved)) == texts()
        root = etree.fromstring(parts(saved)["word/document.xml"])
        assert root.find(f".//{W}ins/{W}ins") is None


@pytest.mark.parametrize("tracked", [False, True])
def test_libreoffice_opens_the_result(tmp_path, tracked):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed; .ci/run installs it")
    (tmp_path / "edited.docx").write_bytes(opened().save(edited(), tracked=tracked))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "fodt", "edited.docx"],
        cwd=tmp_path,
        check=True,
    )
    root = etree.parse(tmp_path / "edited.fodt")
    authors = {element.text for element in root.iter("{*}creator")}
    assert ("Plainer" in authors) == tracked
    expected = "Please utilizeuse the ramp priorbefore" if tracked else "Please use the ramp before"
    assert any("".join(p.itertext()).startswith(expected) for p in root.iter("{*}p"))
