"""Simulated writers who send each request until it is acknowledged, as the page does."""

import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx

from tests.support import eventually


def document(text):
    return {
        "type": "doc",
        "content": [{"type": "paragraph", "content": [{"type": "text", "text": text}]}],
    }


class Ledger:
    def __init__(self, admin):
        self.admin, self.writer = admin, admin.add_writer("ann")
        self._list = self.writer.suggest("We obtain a permit.", "obtain")["id"]
        self.choices, self.documents = [], {}
        self.refusals = self.lost_connections = 0
        self._writing, self._stop, self._give_up = [], threading.Event(), threading.Event()

    def _insist(self, method, path, body):
        while not self._give_up.is_set():
            try:
                reply = self.writer.request(method, path, body)
            except httpx.TransportError:
                self.lost_connections += 1
            else:
                if reply.is_success:
                    return reply.json()
                assert (reply.status_code, "Retry-After" in reply.headers) == (503, True), (
                    reply.text
                )
                self.refusals += 1
            time.sleep(0.1)
        raise TimeoutError

    def _choose(self):
        while not self._stop.wait(0.02):
            key = str(uuid.uuid4())
            body = {"id": key, "suggestion_id": self._list, "action": "accept", "text": "get"}
            assert self._insist("POST", "/choices", body) == {"stored": True}
            self.choices.append(key)

    def _write(self):
        while not self._stop.wait(0.02):
            key = str(uuid.uuid4())
            self._insist("POST", "/documents", {"id": key, "name": key, "content": document(key)})
            for version in (1, 2):
                content = document(f"{key} {version}")
                self._insist("PUT", f"/documents/{key}", {"version": version, "content": content})
            self.documents[key] = (3, content)

    @contextmanager
    def busy(self):
        with ThreadPoolExecutor() as pool:
            self._writing = [
                pool.submit(work) for work in (self._choose, self._choose, self._write)
            ]
            try:
                yield self
                self.wait_for_more()
            except BaseException:
                self._give_up.set()
                raise
            finally:
                self._stop.set()
        for future in self._writing:
            future.result()

    def wait_until(self, check):
        def has_happened():
            for future in filter(lambda each: each.done(), self._writing):
                future.result()
            return check()

        eventually(has_happened)

    def wait_for_more(self):
        choices, documents = len(self.choices), len(self.documents)
        self.wait_until(lambda: len(self.choices) > choices + 2 and len(self.documents) > documents)

    def check_all_is_stored_once(self):
        stored = [each["id"] for each in self.writer.lines("/me/data") if each["type"] == "choice"]
        assert sorted(stored) == sorted(self.choices)
        listed = self.writer.call("GET", "/documents")
        assert sorted(each["name"] for each in listed) == sorted(self.documents)
        for key, expected in self.documents.items():
            found = self.writer.call("GET", f"/documents/{key}")
            assert (found["version"], found["content"]) == expected
