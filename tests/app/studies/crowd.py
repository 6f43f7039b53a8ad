"""Simulated workers."""

import uuid
from urllib.parse import urlencode

from tests.support import Actor

SANDBOX = "https://workersandbox.mturk.com"
HARD = ("obtain", "commence", "reside", "purchase", "terminate", "anticipate")


def text_for(batch):
    return " ".join(
        f"In week {batch} they will {word} near door {n}." for n, word in enumerate(HARD)
    )


def create_study(admin, platform="link", texts=None, **design):
    body = {
        "name": "Trial",
        "platform": platform,
        "texts": texts or [text_for(1)],
        "least_edits": 1,
        **design,
    }
    return admin.call("POST", "/admin/studies", body)


def mturk_query(worker, assignment=None):
    return {
        "workerId": worker,
        "assignmentId": assignment or f"A-{worker}",
        "hitId": "H",
        "turkSubmitTo": SANDBOX,
    }


def task_url(task, query):
    return f"{task['url']}?{urlencode(query)}"


class Worker(Actor):
    def __init__(self, client, task, query=None):
        super().__init__(client, base=f"/api/v1/tasks/{task['id']}")
        self.query = query or {"worker": uuid.uuid4().hex}

    def try_start(self):
        return self.request("POST", "/start", {"query": self.query})

    def start(self):
        place = self.call("POST", "/start", {"query": self.query})
        self.token, self.text = place["key"], place["text"]
        return self

    def replace(self, word, pick=lambda words: words[0]):
        shown = self.suggest(self.text, word)
        chosen = pick([candidate["text"] for candidate in shown["candidates"]])
        self.choose(shown, "accept", chosen)
        return shown, self.text.replace(word, chosen)

    def submit(self, text=None, **fields):
        body = {"text": text or self.replace(HARD[0])[1], "query": self.query, **fields}
        return self.call("POST", "/submit", body)
