"""Opening a file by what it holds, whatever its name says."""

from app.documents.text_file import TextFile
from app.documents.word_file import WordFile
from app.errors import TooLarge
from app.settings import Settings
from ml.errors import InvalidInput

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown")
SUFFIXES = (".txt", ".docx", *MARKDOWN_SUFFIXES)
File = TextFile | WordFile

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_REFUSALS = {
    b"%PDF-": "This is a PDF. Open the Word or text file that it was made from, or paste its text.",
    b"{\\rtf": "This is an RTF file. Save it as .docx in Word or LibreOffice, and open that.",
    _OLD_OFFICE: "This is an old Office file (.doc). Save it as .docx, and open that.",
}


def is_markdown(name: str) -> bool:
    return name.lower().endswith(MARKDOWN_SUFFIXES)


def open_file(name: str, content: bytes, settings: Settings) -> File:
    if len(content) > settings.max_upload_bytes:
        raise TooLarge(
            f"This file is over {settings.max_upload_bytes:,} bytes. Split it, or shrink it."
        )
    if content.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in content:
        raise InvalidInput("This file is encrypted. Save a copy with no password, and open that.")
    for signature, message in _REFUSALS.items():
        if content.startswith(signature):
            raise InvalidInput(message)
    if content.startswith(b"PK\x03\x04") or name.lower().endswith(".docx"):
        return WordFile(content, most_bytes=settings.max_unpacked_bytes)
    return TextFile(content, markdown=is_markdown(name))
