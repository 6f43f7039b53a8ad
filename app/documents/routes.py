import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from app.accounts.identity import Caller
from app.documents import store
from app.documents.content import Node
from app.documents.files import File, open_file
from app.documents.report import DocumentReport, build_report
from app.errors import Unavailable
from app.services import ServicesDep
from app.settings import Settings
from app.web.body_parts import check_lines
from app.web.downloads import download
from app.web.schemas import Grade, Line, Moment, RowKey
from app.web.uploads import Upload
from app.writing.adviser import Adviser
from ml.grades import DEFAULT_GRADE

router = APIRouter(prefix="/api/v1/documents", tags=["documents"])
_opening, _PATIENCE_SECONDS = threading.Lock(), 10


class NewDocument(BaseModel):
    name: Line
    content: Node
    original: Node | None = None
    copy_of: Line | None = None  # a document whose file the new one shares
    id: UUID | None = None  # with one, sending the request again is harmless


class Save(BaseModel):
    version: int = Field(ge=0, lt=2**31 - 1)
    content: Node


class Summary(BaseModel, from_attributes=True):
    id: str
    name: str
    version: int
    updated_at: Moment


class DocumentReply(Summary):
    content: Node
    original: Node
    notes: list[str]


@contextmanager
def _opened(name: str, content: bytes, settings: Settings) -> Iterator[File]:
    """One at a time, because a small file can unpack to hundreds of megabytes."""
    if not _opening.acquire(timeout=_PATIENCE_SECONDS):
        raise Unavailable("Plainer is reading other large files. Try again.", retry_after=5)
    try:
        yield open_file(name, content, settings)
    finally:
        _opening.release()


@router.get("")
def list_documents(user: Caller, services: ServicesDep) -> list[Summary]:
    with services.database.begin() as session:
        return [Summary.model_validate(found) for found in store.summaries(session, user.id)]


@router.post("", status_code=201)
def create(body: NewDocument, user: Caller, services: ServicesDep) -> Summary:
    document = store.new_document(
        user.id, body.name, body.content, body.original or body.content, services.settings, body.id
    )
    with services.database.begin() as session:
        if body.copy_of:
            source = store.find(session, user.id, body.copy_of)
            document.file, document.notes = source.file, source.notes
        return Summary.model_validate(store.add(session, document))


@router.post("/upload", status_code=201)
def upload(
    user: Caller,
    name: Annotated[Line, Query()],
    file: Upload,
    services: ServicesDep,
    id: UUID | None = None,
) -> Summary:
    """The body is a .docx, Markdown or text file."""
    with _opened(name, file, services.settings) as opened:
        # Before the editor's form of it is built, which is hundreds of times its size.
        store.check_length(len(opened.text) - opened.text.count("\n"), services.settings)
        check_lines(opened.text.encode())
        content = opened.content()
        document = store.new_document(user.id, name, content, content, services.settings, id)
        document.file, document.notes = file, opened.notes
    with services.database.begin() as session:
        return Summary.model_validate(store.add(session, document))


@router.get("/{document_id}", response_model_exclude_none=True)
def read(document_id: RowKey, user: Caller, services: ServicesDep) -> DocumentReply:
    with services.database.begin() as session:
        return DocumentReply.model_validate(store.find(session, user.id, document_id))


@router.put("/{document_id}")
def save(document_id: RowKey, body: Save, user: Caller, services: ServicesDep) -> dict[str, int]:
    """409 if someone has saved since `version`."""
    with services.database.begin() as session:
        return {
            "version": store.save(
                session, user.id, document_id, body.version, body.content, services.settings
            )
        }


@router.delete("/{document_id}", status_code=204)
def remove(document_id: RowKey, user: Caller, services: ServicesDep) -> None:
    with services.database.begin() as session:
        session.delete(store.find(session, user.id, document_id))


@router.get("/{document_id}/file", response_class=Response)
def export(
    document_id: RowKey, user: Caller, services: ServicesDep, tracked: bool = False
) -> Response:
    """The uploaded file with the edits made in it. A document with no file comes as plain text."""
    with services.database.begin() as session:
        document = store.find(session, user.id, document_id)
        file = document.file
    paragraphs = Node.model_validate(document.content).paragraphs()
    if file is None:
        return download(["\n\n".join(paragraphs) + "\n"], "text/plain", f"{document.name}.txt")
    with _opened(document.name, file, services.settings) as opened:
        saved = opened.save(paragraphs, tracked=tracked)
    return download([saved], opened.media_type, document.name)


@router.get("/{document_id}/report")
def report(
    document_id: RowKey,
    user: Caller,
    services: ServicesDep,
    grade: Annotated[Grade, Query()] = DEFAULT_GRADE,
) -> DocumentReport:
    with services.database.begin() as session:
        document = store.find(session, user.id, document_id)
    original, current = (
        Node.model_validate(stored).prose() for stored in (document.original, document.content)
    )
    return build_report(Adviser.of(services, user), document.name, original, current, grade)
