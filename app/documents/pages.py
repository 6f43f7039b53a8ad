from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse

from app.accounts.identity import Caller
from app.accounts.rendering import render
from app.documents import routes, store
from app.documents.files import is_markdown
from app.documents.report import DocumentReport
from app.services import ServicesDep
from app.web.schemas import RowKey

router = APIRouter(include_in_schema=False, prefix="/documents")


@router.get("")
def documents_page(request: Request, user: Caller, services: ServicesDep) -> HTMLResponse:
    with services.database.begin() as session:
        return render(request, "documents.html", user, documents=store.summaries(session, user.id))


@router.get("/{document_id}")
def editor(
    document_id: RowKey, request: Request, user: Caller, services: ServicesDep
) -> HTMLResponse:
    with services.database.begin() as session:
        document = store.find(session, user.id, document_id)
    markdown = is_markdown(document.name)
    return render(request, "editor.html", user, document=document, is_markdown=markdown)


@router.get("/{document_id}/report")
def report_page(
    document_id: RowKey,
    request: Request,
    user: Caller,
    report: Annotated[DocumentReport, Depends(routes.report)],
) -> HTMLResponse:
    return render(request, "report.html", user, report=report, document_id=document_id)
