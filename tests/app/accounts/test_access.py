import re

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import select

from app.accounts import credentials
from app.accounts.tables import Credential, User
from app.factory import create_app
from tests.support import Actor, plainer

PASSWORD = "correct horse battery"
ANALYZE = {"url": "/api/v1/analyze", "json": {"text": "Go."}}


def log_in(client, name, password=PASSWORD):
    return client.post("/api/v1/login", json={"name": name, "password": password})


def csrf_of(client):
    return {"X-CSRF-Token": re.search(r'data-csrf="(\w+)"', client.get("/").text)[1]}


@pytest.fixture
def ann(admin):
    return admin.call("POST", "/admin/users", {"name": "ann", "password": PASSWORD})


def test_every_admin_route_refuses_a_writer_and_a_stranger(client, admin, services):
    paths = client.get("/openapi.json").json()["paths"]
    routes = [(m, re.sub(r"\{\w+\}", "1", p)) for p in paths if "/admin" in p for m in paths[p]]
    assert len(routes) >= 14
    routes += [
        ("get", "/admin"),
        ("get", "/admin/users"),
        ("get", "/admin/studies"),
        ("get", "/admin/studies/1"),
    ]
    writer = Actor(client, admin.add_writer("ann").token, base="")
    remote = TestClient(client.app, client=("192.0.2.1", 1))
    for method, path in routes:
        assert writer.request(method, path).status_code == 403, path
        for stranger in (
            Actor(client, base=""),
            Actor(client, "wrong", base=""),
            Actor(remote, base=""),
        ):
            assert stranger.request(method, path).status_code == 401, path


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "http://localhost:9999"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "rebound.example"}, 403),
        ({"X-Forwarded-For": "192.0.2.1"}, 401),
    ],
)
def test_loopback_needs_no_login_but_is_guarded(client, headers, status):
    assert client.post(**ANALYZE, headers=headers).status_code == status


@pytest.mark.parametrize("change", [{"public_url": "https://plainer.example"}, {"host": "0.0.0.0"}])
def test_elsewhere_everyone_logs_in(client, settings, change):
    vars(settings).update(change)
    assert client.post(**ANALYZE).status_code == 401
    page = client.get("/", headers={"Accept": "text/html"}, follow_redirects=False)
    assert page.headers["location"] == "/login?next=/"


def test_a_session_needs_its_csrf_token_and_ends_at_logout(client, ann):
    assert log_in(client, "ann", "not the password").status_code == 401
    assert "httponly" in log_in(client, "ann").headers["set-cookie"].lower()
    cookies = dict(client.cookies)
    assert client.get("/api/v1/me").json()["name"] == "ann"
    assert client.post(**ANALYZE).status_code == 403
    assert client.post(**ANALYZE, headers=csrf_of(client)).status_code == 200
    client.post("/api/v1/logout", headers=csrf_of(client)).raise_for_status()
    client.cookies.update(cookies)
    assert client.get("/api/v1/me").json()["name"] == "(local)"


def test_secrets_are_stored_only_as_hashes(services, ann):
    with services.database.begin() as session:
        assert session.get(User, ann["id"]).password_hash.startswith("$argon2id$")
        assert session.scalars(select(Credential.secret_hash)).all() == [
            credentials.digest(ann["token"])
        ]


def test_disabling_and_resetting(client, admin, ann):
    writer = Actor(client, ann["token"])
    admin.call("PATCH", f"/admin/users/{ann['id']}", {"disabled": True})
    assert writer.request("GET", "/me").status_code == log_in(client, "ann").status_code == 401
    admin.call("PATCH", f"/admin/users/{ann['id']}", {"disabled": False})
    log_in(client, "ann").raise_for_status()
    fresh = admin.call("POST", f"/admin/users/{ann['id']}/password")["password"]
    assert client.get("/api/v1/me").json()["name"] == "(local)"
    assert log_in(client, "ann").status_code == 401
    assert log_in(client, "ann", fresh).status_code == 204


def test_logins_are_throttled(client, ann):
    # Twice the limit, so that a window ending midway cannot hide it.
    replies = [log_in(client, "ann", "not the password") for _ in range(21)]
    refused = [reply for reply in replies if reply.status_code == 429]
    assert int(refused[0].headers["Retry-After"]) > 0


def test_the_setup_link_works_once(services):
    with services.database.begin() as session:
        token = credentials.issue(session, "setup")
    client = TestClient(create_app(services))

    def set_up(name, password=PASSWORD, token=token):
        return client.post(
            "/api/v1/setup", json={"token": token, "name": name, "password": password}
        ).status_code

    assert set_up("root", token="guess") == 403
    assert set_up("root", password="short") == 422
    assert set_up("root") == 204
    assert set_up("second") == 403
    me = client.get("/api/v1/admin/users").json()[0]
    reply = client.patch(
        f"/api/v1/admin/users/{me['id']}", json={"disabled": True}, headers=csrf_of(client)
    )
    assert "only admin" in reply.json()["error"]["message"]


def test_login_does_not_lead_to_another_site(client):
    assert 'data-next="/admin/users"' in client.get("/login?next=/admin/users").text
    assert "evil" not in client.get("/login?next=//evil").text


def test_the_users_command(settings, client):
    token = re.search(r"token: (\S+)", plainer(settings, "users", "add", "bo").stdout)[1]
    assert Actor(client, token).call("GET", "/me")["name"] == "bo"
    again = plainer(settings, "users", "add", "bo")
    assert (again.returncode, "already" in again.stderr) == (2, True)
    plainer(settings, "users", "disable", "bo")
    assert plainer(settings, "users", "list").stdout == "bo\twriter\tdisabled\n"
