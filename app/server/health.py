from fastapi import APIRouter
from sqlalchemy import text

from app.errors import Unavailable
from app.services import ServicesDep

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def alive() -> dict[str, str]:
    return {"status": "alive"}


@router.get("/readyz")
def ready(services: ServicesDep) -> dict[str, str]:
    """200 once every model is loaded and the database answers.

    It has a `warning` if the rewriting models could not be downloaded, and only words are served.
    """
    if not services.models.ready:
        loading = "The models are still loading. Try again in a few seconds."
        raise Unavailable(services.models.failure or loading, retry_after=2)
    with services.database.begin() as session:
        session.execute(text("SELECT 1"))
    warning = {"warning": services.missing_models} if services.missing_models else {}
    return {"status": "ready", **warning}
