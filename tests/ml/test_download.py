import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ml.errors import ModelUnavailable
from ml.neural.prepare import prepare_masked_lm
from ml.paths import default_cache_dir


class PartialHub(BaseHTTPRequestHandler):
    """Serves config.json and refuses everything else."""

    def do_HEAD(self):
        self.server.requests.append((self.command, self.path.rpartition("/")[2]))
        self.send_response(200 if self.path.endswith("/config.json") else 403)
        for name, value in {
            "X-Repo-Commit": "0" * 40,
            "ETag": '"abc"',
            "Content-Length": "2",
        }.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"{}")

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), PartialHub) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield server
        server.shutdown()


def test_a_failed_download_names_the_file_and_the_next_start_goes_on(hub, tmp_path):
    for _ in range(2):
        with pytest.raises(
            ModelUnavailable, match=r"tokenizer\.json of FacebookAI/roberta-base.*Start again"
        ):
            prepare_masked_lm(tmp_path)
    assert hub.requests.count(("GET", "config.json")) == 1


def test_a_second_start_needs_no_network(engine, hub):
    assert (prepare_masked_lm(default_cache_dir()) / "model.bin").exists()
    assert hub.requests == []
