"""Builds the web application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from anyio import to_thread
from fastapi import APIRouter, Depends, FastAPI
from fastapi.staticfiles import StaticFiles

from app.accounts import admin_routes as accounts_admin
from app.accounts import pages as accounts_pages
from app.accounts import routes as accounts
from app.accounts.identity import current_admin
from app.documents import pages as documents_pages
from app.documents import routes as documents
from app.errors import Unavailable
from app.glossary import pages as glossary_pages
from app.glossary import routes as glossary
from app.languagetool import routes as languagetool
from app.learning import admin_routes as learning_admin
from app.learning import pages as learning_pages
from app.learning import routes as learning
from app.paths import STATIC
from app.privacy import routes as privacy
from app.rewriting import routes as rewriting
from app.server import health, monitoring
from app.server.error_replies import install_error_replies
from app.server.free_memory import keep_returning_free_memory
from app.server.overload import RequestLimit
from app.services import Services
from app.studies import admin_routes as studies_admin
from app.studies import pages as studies_pages
from app.studies import task_routes as tasks
from app.web.guards import BodyLimit, SecurityHeaders
from app.web.schemas import ErrorReply
from app.writing import pages as writing_pages
from app.writing import routes as writing

_API = (
    health,
    accounts,
    writing,
    rewriting,
    learning,
    privacy,
    documents,
    glossary,
    languagetool,
    tasks,
)
_PAGES = (
    monitoring,
    accounts_pages,
    writing_pages,
    learning_pages,
    documents_pages,
    glossary_pages,
    studies_pages,
)
_ADMIN = (accounts_admin.router, learning_admin.router, glossary.team_router, studies_admin.router)
_SPARE_THREADS = 24


def create_app(services: Services) -> FastAPI:
    if not STATIC.exists():
        raise Unavailable("The page has not been built. Run `npm ci && npm run build`.")

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        # Each waiting model call holds a thread, and other routes must still find one.
        threads = services.settings.max_waiting_calls + _SPARE_THREADS
        to_thread.current_default_thread_limiter().total_tokens = threads
        services.models.start()
        trimming = asyncio.create_task(keep_returning_free_memory())
        yield
        trimming.cancel()

    app = FastAPI(
        title="Plainer",
        version=version("plainer"),
        lifespan=lifespan,
        docs_url=None,  # FastAPI's own documentation pages load from a CDN
        redoc_url=None,
        responses={"4XX": {"model": ErrorReply}, 503: {"model": ErrorReply}},
    )
    app.state.services = services
    admin = APIRouter(
        prefix=monitoring.ADMIN_API, tags=["admin"], dependencies=[Depends(current_admin)]
    )
    for router in _ADMIN:
        admin.include_router(router)
    for router in (admin, *(module.router for module in (*_API, *_PAGES))):
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=STATIC))
    install_error_replies(app)
    app.add_middleware(BodyLimit, limit=services.settings.max_upload_bytes)
    app.add_middleware(RequestLimit, limit=services.settings.max_open_requests)
    app.add_middleware(languagetool.ExtensionCors)
    app.add_middleware(SecurityHeaders)
    app.add_middleware(monitoring.RequestRecorder, metrics=services.metrics)
    return app
