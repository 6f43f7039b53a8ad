"""What an operator sees: a count and a log line for each request, and /metrics."""

import logging
import time
from http import HTTPMethod

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from sqlalchemy import func, select
from sqlalchemy.exc import OperationalError
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.accounts import identity
from app.database import utcnow
from app.jobs.tables import Job
from app.metrics import Metrics
from app.services import Services, ServicesDep

router = APIRouter(include_in_schema=False)
ADMIN_API = "/api/v1/admin"
_PROBES = ("/healthz", "/readyz", "/metrics")
logger = logging.getLogger(__name__)


def _route_of(scope: Scope) -> str:
    """The pattern, because a path or a query can hold a file's name or a task's secret."""
    if scope["path"].startswith("/static/"):
        return "/static"
    if not (route := scope.get("route")):
        return "other"
    # Some versions of FastAPI leave out the prefix of a router that holds other routers.
    is_admins = scope["path"].startswith(f"{ADMIN_API}/")
    return f"{ADMIN_API}{route.path.removeprefix(ADMIN_API)}" if is_admins else str(route.path)


class RequestRecorder:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = time.perf_counter(), 500

        async def watched_send(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, watched_send)
        finally:
            self._record(scope, status, time.perf_counter() - started)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
        route = _route_of(scope)
        self._metrics.requests.labels(method, route, status).inc()
        self._metrics.request_seconds.labels(method, route).observe(seconds)
        fields = {"method": method, "route": route, "status": status, "ms": round(1000 * seconds)}
        level = logging.DEBUG if route in _PROBES else logging.INFO
        logger.log(level, "request", extra={"fields": fields})


def _read_jobs(services: Services) -> None:
    metrics = services.metrics
    by_status = select(Job.kind, Job.status, func.count()).group_by(Job.kind, Job.status)
    with services.database.begin() as session:
        counts = session.execute(by_status).all()
        oldest = session.scalar(select(func.min(Job.heartbeat)).filter_by(status="queued"))
    metrics.jobs.clear()
    for kind, status, count in counts:
        metrics.jobs.labels(kind, status).set(count)
    metrics.oldest_job.set((utcnow() - oldest).total_seconds() if oldest else 0)


@router.get("/metrics")
def metrics(request: Request, services: ServicesDep) -> Response:
    identity.check_may_monitor(request, services)
    try:
        _read_jobs(services)
        services.metrics.database_up.set(1)
    except OperationalError:
        services.metrics.database_up.set(0)
    return Response(generate_latest(services.metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)
