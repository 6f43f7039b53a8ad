"""A 30,000-word document against its first 3,000 words: typing in Chromium, and `check`."""

import os
import re
import shutil
import subprocess
import sys
from functools import partial

import numpy as np
from playwright.sync_api import Browser, FilePayload, sync_playwright

from app.benchmarks.sandbox import listening, sandbox
from app.factory import create_app
from ml import Engine
from ml.errors import InvalidInput, ModelUnavailable
from ml.evaluation.report import Report
from ml.evaluation.speed import seconds

_WORDS = (3_000, 30_000)
_TYPED = "We will try to type while the rest of the text is being read. " * 2
_CHECK_GRADE = "10"  # fewer findings than at grade 6, so that the run takes minutes
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
# From each key going down, however long the page was busy, to the next frame.
_TIME_KEYS = """window.delays = [];
addEventListener("keydown", (event) =>
    requestAnimationFrame(() => delays.push(performance.now() - event.timeStamp)), true);"""


def chromium_options() -> dict[str, object]:
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    if not (path := os.environ.get("CHROMIUM") or next(filter(None, found), None)):
        raise ModelUnavailable("Chromium was not found. Install it, or give its path in CHROMIUM.")
    return {"executable_path": path, "args": _QUIET}


def _typing(browser: Browser, url: str, text: str) -> list[float]:
    page = browser.new_page()
    page.goto(url)

    def open_document() -> None:
        file = FilePayload(name="a.txt", mimeType="text/plain", buffer=text.encode())
        page.locator("#file").set_input_files(file)
        page.wait_for_url("**/documents/*")
        page.wait_for_selector("mark")

    opening = seconds(open_document)
    page.evaluate(_TIME_KEYS)
    page.locator(".ProseMirror p").first.click(position={"x": 1, "y": 5})
    page.keyboard.type(_TYPED, delay=80)
    delays = page.evaluate("delays")
    page.close()
    return [opening, float(np.median(delays)), float(np.percentile(delays, 95)), max(delays)]


def measure_documents(engine: Engine, text: str) -> Report:
    ends = [match.end() for match in re.finditer(r"\S+", text)]
    if len(ends) < max(_WORDS):
        raise InvalidInput(f"The text has {len(ends):,} words. Give --text one of {max(_WORDS):,}.")
    texts = [text[: ends[words - 1]] for words in _WORDS]
    with (
        sandbox(engine) as services,
        listening(create_app(services)) as port,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(**chromium_options())  # type: ignore[arg-type]
        rows = [_typing(browser, f"http://127.0.0.1:{port}", each) for each in texts]
    command = [sys.executable, "-P", "-m", "app", "check", "--grade", _CHECK_GRADE]
    for row, each in zip(rows, texts, strict=True):
        row.append(
            seconds(
                partial(
                    subprocess.run, command, input=each.encode(), capture_output=True, check=True
                )
            )
        )
    columns = [
        "Words",
        "Opens in, s",
        "Key to frame, median ms",
        "95th percentile",
        "Worst",
        "check, s",
    ]
    table: list[list[str | float]] = [[f"{n:,}", *row] for n, row in zip(_WORDS, rows, strict=True)]
    table.append(["Ratio", *(large / small for small, large in zip(*rows, strict=True))])
    return Report("A long document", columns, table, places=1)
