"""Settings, each read from an environment variable that starts with PLAINER_."""

import ipaddress
import os
import re
from datetime import datetime
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from croniter import croniter
from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveInt,
    SecretStr,
    field_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from ml.grades import DEFAULT_GRADE, HIGHEST_GRADE, LOWEST_GRADE
from ml.paths import BUNDLED, default_cache_dir


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "plainer"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PLAINER_", env_ignore_empty=True)

    data_dir: Path = Field(default_factory=_default_data_dir)
    cache_dir: Path = Field(default_factory=default_cache_dir)
    models_dir: Path = BUNDLED
    database_url: str | None = None
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    public_url: str | None = None
    admin_token: SecretStr | None = None
    metrics_token: SecretStr | None = None
    retention_days: int = Field(default=0, ge=0, le=36_500)  # 0 keeps text until it is deleted
    log_level: Literal["debug", "info", "warning", "error"] = "warning"

    max_text_chars: PositiveInt = 200_000
    max_rewrite_chars: PositiveInt = 5_000  # in one request; a longer text is a job
    max_rewrite_jobs: PositiveInt = 3  # unfinished, for each writer
    max_upload_bytes: PositiveInt = 10_000_000
    max_unpacked_bytes: PositiveInt = 100_000_000
    max_document_chars: PositiveInt = 1_000_000
    max_waiting_calls: PositiveInt = 48
    max_open_requests: PositiveInt = 256

    languagetool_grade: int = Field(default=DEFAULT_GRADE, ge=LOWEST_GRADE, le=HIGHEST_GRADE)

    mturk_origins: list[str] = ["https://www.mturk.com", "https://workersandbox.mturk.com"]
    task_requests_per_minute: PositiveInt = 600

    retrain_schedule: str = "0 3 * * *"  # cron, in UTC; "off" for none
    retrain_after_choices: NonNegativeInt = 500  # 0 for never
    retrain_min_lists: PositiveInt = 40
    position_bias: NonNegativeFloat = 0.25

    @field_validator("public_url")
    @classmethod
    def _check_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.netloc or parts.path.strip("/"):
            raise ValueError("give an address with no path, such as https://plainer.example.org")
        return f"{parts.scheme}://{parts.netloc}".lower()

    @field_validator("database_url")
    @classmethod
    def _check_database(cls, url: str | None) -> str | None:
        if url and not re.match(r"(sqlite|postgres|postgresql)(\+\w+)?://", url):
            raise ValueError("give an address such as postgresql://user:password@host/plainer")
        return url

    @field_validator("retrain_schedule")
    @classmethod
    def _check_schedule(cls, schedule: str) -> str:
        if schedule != "off" and not croniter.is_valid(schedule):
            raise ValueError('give a cron line such as "0 3 * * *", or "off"')
        return schedule

    def next_retrain(self, now: datetime) -> datetime | None:
        if self.retrain_schedule == "off":
            return None
        return croniter(self.retrain_schedule, now).get_next(datetime)

    @property
    def login_required(self) -> bool:
        return bool(self.public_url) or not is_loopback(self.host)

    @property
    def base_url(self) -> str:
        host = "localhost" if self.host in ("0.0.0.0", "::") else self.host
        return self.public_url or f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    @property
    def sqlite_file(self) -> Path:
        return self.data_dir / "plainer.db"

    @property
    def ppdb_table(self) -> Path:
        return self.data_dir / "ppdb.sqlite"
