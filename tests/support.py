"""Helpers that several test files share."""

import json
import os
import subprocess
import sys
import time
import uuid

from sqlalchemy import func, select

from app.database import utcnow
from app.jobs import lifecycle
from app.jobs.tables import Job
from app.learning import iteration
from app.worker.process import run_job

ADMIN_TOKEN = "an-admin-token-for-tests"
PLAINER = [sys.executable, "-m", "app"]


def span(text, target):
    start = text.index(target)
    return {"text": text, "start": start, "end": start + len(target)}


def sensible(good, chance):
    """A simulated writer's pick, for `fill_log`."""
    return int((good + chance.random(len(good)) / 2).argmax())


def count(services, table):
    with services.database.begin() as session:
        return session.scalar(select(func.count()).select_from(table))


def retrain(services, scope=""):
    job = lifecycle.submit(services.database, iteration.KIND, scope, "test")
    iteration.run(services, job.id)
    return get_job(services, job.id)


def finish_jobs(services):
    """Do what the worker would."""
    for job_id in lifecycle.sweep(services.database, utcnow()):
        run_job(services, job_id)


def get_job(services, job_id):
    with services.database.begin() as session:
        return session.get_one(Job, job_id)


def environment(settings, **extra):
    variables = {
        "data_dir": settings.data_dir,
        "database_url": settings.database_url or "",
        **extra,
    }
    return os.environ | {f"PLAINER_{name.upper()}": str(value) for name, value in variables.items()}


def plainer(settings, *arguments, stdin=None, **extra):
    command = [*PLAINER, *map(str, arguments)]
    return subprocess.run(
        command, env=environment(settings, **extra), input=stdin, capture_output=True, text=True
    )


def eventually(check, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


class Actor:
    """Someone calling the API: the local writer, or the owner of a token."""

    def __init__(self, client, token=None, base="/api/v1"):
        self.client, self.token, self.base = client, token, base

    def request(self, method, path, body=None, **options):
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        return self.client.request(method, self.base + path, json=body, headers=headers, **options)

    def call(self, method, path, body=None, **options):
        reply = self.request(method, path, body, **options)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def lines(self, path):
        return [
            json.loads(line)
            for line in self.request("GET", path).raise_for_status().text.splitlines()
        ]

    def add_writer(self, name):
        return Actor(self.client, self.call("POST", "/admin/users", {"name": name})["token"])

    def suggest(self, text, target):
        return self.call("POST", "/suggest", span(text, target))

    def words(self, text, target):
        return [candidate["text"] for candidate in self.suggest(text, target)["candidates"]]

    def choose(self, shown, action, text=None):
        body = {
            "id": str(uuid.uuid4()),
            "suggestion_id": shown["id"],
            "action": action,
            "text": text,
        }
        self.call("POST", "/choices", body)
        return body

    def type_own(self, text, target, wording):
        return self.choose(self.suggest(text, target), "own", wording)
