"""No Docker engine is needed: the file is checked, and its commands run as plain processes."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from app.benchmarks.cluster import temporary_cluster
from app.benchmarks.retraining import fill_log
from app.services import Services
from tests.support import Actor, eventually, sensible

FILE = Path(__file__).parents[2] / "docker-compose.yml"
SERVICES = yaml.safe_load(FILE.read_text())["services"]
TEXT = "Zebediah must obtain a permit."


@pytest.fixture
def compose(pytestconfig):
    for command in (["docker", "compose"], ["docker-compose"]):
        version = [*command, "version"]
        if shutil.which(command[0]) and not subprocess.run(version, capture_output=True).returncode:
            return command
    assert not pytestconfig.getoption("require_tools"), "Docker Compose is not installed"
    pytest.skip("Docker Compose is not installed")


def test_compose_accepts_the_file_only_with_a_password(compose, tmp_path, monkeypatch):
    monkeypatch.delenv("POSTGRES_PASSWORD", raising=False)
    shutil.copy(FILE, tmp_path)

    def config(settings):
        (tmp_path / ".env").write_text(settings)
        return subprocess.run([*compose, "config"], cwd=tmp_path, capture_output=True, text=True)

    refused = config("")
    assert (refused.returncode != 0, "Put a password" in refused.stderr) == (True, True)
    accepted = config("POSTGRES_PASSWORD=a/b@c\nPLAINER_RETENTION_DAYS=30\n")
    services = yaml.safe_load(accepted.stdout)["services"]
    for name in ("web", "worker"):
        variables = services[name]["environment"]
        assert (variables["PGPASSWORD"], variables["PLAINER_RETENTION_DAYS"]) == ("a/b@c", "30")


def native(words, swaps):
    for inside, here in swaps.items():
        words = [word.replace(inside, str(here)) for word in words]
    return words


def is_healthy(service, swaps):
    kind, *words = native(SERVICES[service]["healthcheck"]["test"], swaps)
    command = ["sh", "-c", *words] if kind == "CMD-SHELL" else [sys.executable, *words[1:]]
    return subprocess.run(command, capture_output=True).returncode == 0


def test_two_web_processes_and_a_worker_share_everything(postgres, engine, tmp_path, monkeypatch):
    password, url = re.sub(r"(.*//plainer):(\w+)(@.*)", r"\2 \1\3", postgres.new_database()).split()
    monkeypatch.setenv("PGPASSWORD", password)
    # A public address makes everyone log in, as listening on every interface would.
    chosen = {"database_url": url, "public_url": "http://plainer.example", "log_level": "debug"}
    with temporary_cluster(**chosen) as cluster:
        # All three start at once on an empty database, and so race to migrate it.
        health_file = {"/tmp/worker-is-well": tmp_path / "well"}
        assert not is_healthy("worker", health_file)
        serve = native(SERVICES["web"]["command"][1:], {"0.0.0.0": "127.0.0.1"})
        webs = [cluster.web(*serve), cluster.web(*serve)]
        worker = cluster.run(*native(SERVICES["worker"]["command"][1:], health_file))
        assert not is_healthy("web", {"8000": webs[0].port})
        for web in webs:
            web.wait_until_ready()
            assert is_healthy("web", {"8000": web.port})
        worker.wait_until(lambda: is_healthy("worker", health_file))

        check_learning_is_shared(cluster, *webs)
        check_logins_are_shared(cluster, *webs)
        metrics = Actor(webs[0].client, cluster.admin_token, base="").request("GET", "/metrics")
        assert 'plainer_jobs{kind="iteration",status="promoted"} 1.0' in metrics.text
        assert webs[0].client.get("/metrics").status_code == 401
        assert [process.stop() for process in (*webs, worker)] == [0, 0, 0]
        logs = "".join(process.log.read_text() for process in (*webs, worker))
        entries = [json.loads(line) for line in logs.splitlines() if line.startswith("{")]
        assert {entry["message"] for entry in entries} >= {"request", "job finished"}
        assert not re.search("Zebediah|pick up|Traceback", logs + metrics.text)


def check_learning_is_shared(cluster, first, second):
    with closing(Services(cluster.settings)) as services:
        fill_log(services, 400, sensible)
    admins = [Actor(web.client, cluster.admin_token) for web in (first, second)]
    for admin in admins:
        before = admin.suggest(TEXT, "obtain")
        assert (before["model"], before["candidates"][0]["text"]) == ("shipped", "get")
    for name in ("ann", "bo", "cy"):
        writer = admins[0].add_writer(name)
        shown = Actor(second.client, writer.token).suggest(TEXT, "obtain")
        writer.choose(shown, "own", "pick up")
    path = f"/admin/iterations/{admins[1].call('POST', '/admin/iterations')['id']}"
    eventually(lambda: admins[0].call("GET", path)["status"] not in ("queued", "running"), 300)
    for admin in admins:
        after = admin.suggest("You can obtain the form here.", "obtain")
        assert (after["model"], after["candidates"][0]["text"]) == ("v1", "pick up")


def check_logins_are_shared(cluster, first, second):
    account = {"name": "di", "password": "correct horse battery"}
    Actor(first.client, cluster.admin_token).call("POST", "/admin/users", account)
    first.client.post("/api/v1/login", json=account).raise_for_status()
    cookie = {"Cookie": f"plainer_session={first.client.cookies['plainer_session']}"}
    assert second.client.get("/api/v1/me", headers=cookie).json()["name"] == "di"
    first.client.cookies.clear()
    # Once the limit is used up through one process, the other has no tries left either.
    wrong = {**account, "password": "not the password"}

    def is_refused(web):
        return web.client.post("/api/v1/login", json=wrong).status_code == 429

    for _ in range(2):  # the window may end between the two calls, but not twice
        eventually(lambda: is_refused(first))
        if is_refused(second):
            return
    pytest.fail("The second process did not count the first one's tries.")
