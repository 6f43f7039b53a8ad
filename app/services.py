"""The long-lived parts of a process, made once and handed to routes, jobs and commands."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Annotated

from fastapi import Depends, Request

from app.database import Database
from app.jobs.queue import JobQueue
from app.metrics import Metrics
from app.scheduler import ModelScheduler
from app.settings import Settings

if TYPE_CHECKING:
    from ml import Engine
    from ml.resources import Resources


def _load_engine(settings: Settings) -> "Engine":
    from app.engines import load_engine  # late, because most commands need no model

    return load_engine(settings)


class Services:
    def __init__(self, settings: Settings, engine: "Engine | None" = None) -> None:
        self.settings = settings
        self.database = Database(settings)
        self.database.migrate()
        with self.database.schema_lock():  # Huey makes its own tables
            self.queue = JobQueue(self.database.url, settings.data_dir)
        self.metrics = Metrics()
        self._load: Callable[[], Engine] = lambda: engine or _load_engine(settings)
        self.models = ModelScheduler(lambda: self._load(), settings.max_waiting_calls, self.metrics)
        self.missing_models: str | None = None

    def prepare_to_serve(self) -> None:
        """Download what is missing, and have every model loaded before the first call."""
        from app import engines

        self._load, self.missing_models = engines.prepare_to_serve(self.settings)

    @cached_property
    def feature_signature(self) -> str:
        from ml.ranking.ranker import feature_signature

        return feature_signature(self.settings.models_dir)

    @cached_property
    def resources(self) -> "Resources":
        """The bundled tables without the neural model. One copy: word caches keep it alive."""
        from ml.resources import Resources

        return Resources(self.settings.models_dir)

    def close(self) -> None:
        self.models.close()
        self.queue.close()
        self.database.close()


async def _services(request: Request) -> Services:  # async saves each request a trip to a thread
    services: Services = request.app.state.services
    return services


ServicesDep = Annotated[Services, Depends(_services)]
