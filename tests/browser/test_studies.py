from html import escape
from urllib.parse import parse_qs

import pytest
from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse
from playwright.sync_api import expect

from app.benchmarks.documents import chromium_options
from app.benchmarks.sandbox import listening
from tests.app.studies.crowd import create_study, task_url, text_for
from tests.browser.actions import accept, assert_accessible, editor, highlight
from tests.support import ADMIN_TOKEN


@pytest.fixture
def stand_in(settings):
    """MTurk's side: a page with a sandboxed frame, and the address that takes the form."""
    site, received = FastAPI(), []

    @site.get("/")
    def frame(task: str):
        sandbox = "allow-scripts allow-forms allow-same-origin"
        return HTMLResponse(
            f'<iframe sandbox="{sandbox}" width="1200" height="750" src="{escape(task)}"></iframe>'
        )

    @site.post("/mturk/externalSubmit")
    async def submit(request: Request):
        received.append(parse_qs((await request.body()).decode()))
        return HTMLResponse(
            "Received" if len(received) > 1 else "Try later", 200 if len(received) > 1 else 503
        )

    with listening(site) as port:
        settings.mturk_origins = [f"http://localhost:{port}"]  # another site than 127.0.0.1
        yield settings.mturk_origins[0], received


@pytest.fixture
def strict_page(browser, tmp_path):
    """A profile that blocks third-party cookies, and with them a frame's storage."""
    (tmp_path / "profile/Default").mkdir(parents=True)
    (tmp_path / "profile/Default/Preferences").write_text(
        '{"profile": {"cookie_controls_mode": 1}}'
    )
    options = chromium_options()
    options["args"] = [*options["args"], "--test-third-party-cookie-phaseout"]
    with browser.browser_type.launch_persistent_context(tmp_path / "profile", **options) as context:
        yield context.new_page()


def test_mturk_preview_accept_edit_reload_and_submit(strict_page, url, admin, stand_in):
    page, (origin, received) = strict_page, stand_in
    study = create_study(admin, "mturk")
    frame = page.frame_locator("iframe")

    def visit(**query):
        page.goto(task_url({"url": origin}, {"task": task_url(study["tasks"][0], query)}))

    visit(assignmentId="ASSIGNMENT_ID_NOT_AVAILABLE", hitId="H")
    expect(frame.get_by_role("heading", name="Instructions")).to_be_visible()
    accept(frame, "commence", "start")
    expect(frame.get_by_role("button", name="Submit")).to_be_disabled()
    assert (
        page.frames[1].evaluate("document.cookie = 'a=1; SameSite=None; Secure', document.cookie")
        == ""
    )

    visit(assignmentId="A1", hitId="H", workerId="W1", turkSubmitTo=f"{origin}/")
    expect(frame.get_by_text("Make 1 more change")).to_be_visible()
    expect(frame.get_by_role("heading", name="Instructions")).to_be_hidden()
    accept(frame, "commence", "begin")
    expect(frame.get_by_role("button", name="Submit")).to_be_enabled()
    page.reload()
    expect(editor(frame)).to_contain_text("they will begin")
    frame.get_by_role("button", name="Submit").click()
    expect(frame.get_by_text("Try later")).to_be_visible()
    page.reload()
    frame.get_by_role("button", name="Send it to MTurk again").click()
    expect(frame.get_by_text("Received")).to_be_visible()
    assert received[0] == received[1]
    assert (received[1].keys(), received[1]["assignmentId"]) == (
        {"assignmentId", "receipt"},
        ["A1"],
    )
    assert (
        "they will begin"
        in admin.request("GET", f"/admin/studies/{study['id']}/submissions.csv").text
    )


def test_prolific_with_consent_and_a_code_that_waits_for_the_work(page, url, admin):
    study = create_study(admin, "prolific", completion_code="C0DE42", consent="We keep your edits.")
    page.route(
        "https://app.prolific.com/**", lambda route: route.fulfill(body="Answered by the test")
    )
    page.goto(f"{study['join_url']}?PROLIFIC_PID=P1&STUDY_ID=S&SESSION_ID=V1")
    page.get_by_role("button", name="I agree").click()
    page.get_by_label("Comments").fill("It is plain already.")
    assert "C0DE42" not in page.content()
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("C0DE42")).to_be_visible()
    page.wait_for_url("https://app.prolific.com/submissions/complete?cc=C0DE42")


def test_from_the_console_through_a_plain_link_to_a_reviewed_diff(page, browser, url):
    page.set_extra_http_headers({"Authorization": f"Bearer {ADMIN_TOKEN}"})
    page.goto(f"{url}/admin/studies")
    assert_accessible(page)
    page.get_by_label("Name").fill("Class 7")
    page.get_by_label("Edits before Submit").fill("1")
    page.get_by_role("button", name="Create study").click()
    page.get_by_label("Texts").set_input_files(
        {"name": "a.txt", "mimeType": "text/plain", "buffer": text_for(1).encode()}
    )
    page.get_by_role("button", name="Start a batch").click()

    pupil = browser.new_page(reduced_motion="reduce")
    pupil.goto(page.locator("#join").inner_text())
    expect(highlight(pupil, "commence")).to_be_visible()
    assert pupil.evaluate("document.getAnimations().length") == 0
    assert_accessible(pupil)
    accept(pupil, "commence", "start")
    pupil.get_by_role("button", name="Submit").click()
    expect(pupil.get_by_text("Your completion code")).to_be_visible()
    pupil.goto(page.locator("#join").inner_text())
    expect(pupil.get_by_text("Your completion code")).to_be_visible()
    pupil.close()

    page.reload()
    page.get_by_text("missed the attention check").click()
    expect(page.locator("ins")).to_have_text("start")
    assert_accessible(page)
