"""A Word file with most of what an edit could damage."""

import base64
import io
import zipfile

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from lxml import etree

from app.documents.word_paragraph import W

PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
FOOTNOTES = f"""<w:footnotes {nsdecls("w")}><w:footnote w:id="2">
<w:p><w:r><w:t>Retain this note.</w:t></w:r></w:p></w:footnote></w:footnotes>"""


def leaflet():
    document = docx.Document()
    document.add_heading("Before your visit", 1)
    paragraph = document.add_paragraph("Please uti")
    paragraph.add_run("lize").bold = True
    paragraph.add_run(" the ramp prior").italic = True
    for markup in (
        '<w:r {}><w:footnoteReference w:id="2"/><w:t xml:space="preserve"> to </w:t></w:r>',
        '<w:hyperlink {} w:anchor="top"><w:r><w:t>entering</w:t></w:r></w:hyperlink>',
        '<w:ins {} w:id="7" w:author="Editor">'
        '<w:r><w:t xml:space="preserve"> the large hall.</w:t></w:r></w:ins>',
    ):
        paragraph._p.append(parse_xml(markup.format(nsdecls("w"))))
    for text in ("Obtain a pass.", "Bring water."):
        document.add_paragraph(text, style="List Bullet")
    for cell in document.add_table(1, 3).rows[0].cells:
        cell.text = "None"
    document.add_picture(io.BytesIO(PIXEL))
    document.add_paragraph("Thank you.")
    name = docx.opc.packuri.PackURI("/word/footnotes.xml")
    kinds = docx.opc.constants
    part = docx.opc.part.Part(
        name, kinds.CONTENT_TYPE.WML_FOOTNOTES, FOOTNOTES.encode(), document.part.package
    )
    document.part.relate_to(part, kinds.RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(out := io.BytesIO())
    return out.getvalue()


def parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def rejected(content):
    """The file after "reject all" of Plainer's changes."""
    members = parts(content)
    for name in members.keys() & {"word/document.xml", "word/footnotes.xml"}:
        root = etree.fromstring(members[name])
        for change in root.xpath("//*[@*='Plainer']"):
            if change.tag == f"{W}ins":
                change.getparent().remove(change)
        for text in root.iter(f"{W}delText"):
            text.tag = f"{W}t"
        etree.strip_tags(root, f"{W}del")
        members[name] = etree.tostring(root)
    return packed(members)
