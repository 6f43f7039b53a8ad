import socket

import pytest
from pydantic import SecretStr

from app.benchmarks.sandbox import local_client
from app.web import guards
from tests.support import Actor, eventually, span

HALF_A_REQUEST = b"POST /api/v1/analyze HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"


@pytest.fixture
def one_at_a_time(settings):
    settings.max_open_requests = 1


def reply_to(port, request):
    with socket.create_connection(("127.0.0.1", port), timeout=20) as connection:
        connection.sendall(request)
        return connection.recv(4096).decode().lower()


def test_a_body_that_stalls_is_refused(url, settings, monkeypatch):
    monkeypatch.setattr(guards, "STALL_SECONDS", 0.01)
    assert reply_to(settings.port, HALF_A_REQUEST).startswith("http/1.1 408")


def test_past_its_capacity_a_process_says_when_to_return(one_at_a_time, url, settings):
    def get(path):
        return reply_to(settings.port, b"GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n" % path)

    with socket.create_connection(("127.0.0.1", settings.port)) as holding:
        holding.sendall(HALF_A_REQUEST)
        assert get(b"/healthz").startswith("http/1.1 200")
        refusal = get(b"/api/v1/me")
        assert (refusal[:12], "retry-after: 2" in refusal) == ("http/1.1 503", True)
    eventually(lambda: get(b"/api/v1/me").startswith("http/1.1 200"))


@pytest.mark.parametrize("path", ["/", "/login", "/nowhere"])
def test_a_page_may_run_only_this_servers_scripts(client, path):
    policy = client.get(path, headers={"Accept": "text/html"}).headers["Content-Security-Policy"]
    rules = dict(rule.strip().split(" ", 1) for rule in policy.split(";"))
    assert (rules["default-src"], rules["script-src"]) == ("'none'", "'self'")


def test_metrics_name_routes_not_addresses_and_have_a_token_of_their_own(services, settings):
    settings.public_url = "https://plainer.example"
    settings.metrics_token = SecretStr("scraper")
    with local_client(services) as client:
        writer = Actor(client, settings.admin_token.get_secret_value()).add_writer("ann")
        writer.request("GET", "/documents/private-name")
        writer.call("POST", "/suggest", span("We obtain it.", "obtain"))
        assert Actor(client, writer.token, base="").request("GET", "/metrics").status_code == 403
        assert Actor(client, "scraper").request("GET", "/me").status_code == 401
        metrics = Actor(client, "scraper", base="").request("GET", "/metrics").text
    assert 'route="/api/v1/documents/{document_id}",status="404"} 1.0' in metrics
    assert 'plainer_model_calls_total{priority="click"} 1.0' in metrics
    assert 'route="/api/v1/admin/users",status="201"} 1.0' in metrics
    assert "private-name" not in metrics
