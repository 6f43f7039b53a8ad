"""The long-lived parts of a process, made once and handed to routes, jobs and commands."""

from functools import cached_property
from typing import TYPE_CHECKING, Annotated

from fastapi import Depends, Request

from app.database import Database
from app.jobs.queue import JobQueue
from app.metrics import Metrics
from app.settings import Settings
from app.writing.scheduler import ModelScheduler

if TYPE_CHECKING:
    from ml import Engine
    from ml.resources import Resources


def load_engine(settings: Settings) -> "Engine":
    from ml import Engine

    return Engine(
        cache_dir=settings.cache_dir, models=settings.models_dir, ppdb_table=settings.ppdb_table
    )


class Services:
    def __init__(self, settings: Settings, engine: "Engine | None" = None) -> None:
        self.settings = settings
        self.database = Database(settings)
        self.database.migrate()
        with self.database.schema_lock():  # Huey makes its own tables
            self.queue = JobQueue(self.database.url, settings.data_dir)
        self.metrics = Metrics()
        self.models = ModelScheduler(
            lambda: engine or load_engine(settings), settings.max_waiting_calls, self.metrics
        )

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
