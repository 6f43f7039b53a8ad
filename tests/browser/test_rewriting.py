"""Which sentences get a rewrite depends on the model, so these read the wording off the page."""

import re
import threading

import pytest
from playwright.sync_api import expect

from app.learning.tables import Choice
from app.rewriting.tables import LongRewrite
from tests.app.rewriting.texts import EASY, HARD, TEXT
from tests.browser.actions import assert_accessible, editor, highlight, paste, reads
from tests.support import count, eventually, finish_jobs

LONG = "\n\n".join([HARD[0], *[" ".join([EASY] * 8)] * 42, HARD[1]])


def opened(page, url, text, html=None):
    page.goto(url)
    page.get_by_role("combobox", name="Readers").select_option("5")
    paste(page, text, html)


def review(page):
    return page.get_by_role("region", name=re.compile(r"^Rewrite( \d+ of \d+)?$"))


def side(page, name):
    shown = page.locator(f"#review-{name}").text_content()
    return re.sub(" (added|removed): ", "", shown)


def marked(page, kind):
    return "".join(editor(page).locator(f".{kind}").all_text_contents())


def wait_for_a_draft(page):
    expect(review(page).get_by_role("status")).to_contain_text("rewritten")
    for _ in HARD:
        if review(page).get_by_role("button", name="Accept").is_visible():
            return side(page, "before"), side(page, "after")
        page.keyboard.press("ArrowRight")
    pytest.fail("No sentence was rewritten")


def test_the_whole_text_is_reviewed_by_keyboard_and_nothing_changes_unasked(page, url, services):
    text = f"🙂 {TEXT}"
    opened(page, url, text)
    eventually(lambda: marked(page, "hard-sentence") == "".join(HARD), seconds=30)
    highlight(page, "endeavour").click()  # a list was seen, so its word is being watched
    page.keyboard.press("Shift+F9")
    source, draft = wait_for_a_draft(page)
    reads(page, text)
    assert marked(page, "under-review") == source != draft
    expect(review(page).locator("del").first).to_be_visible()
    expect(review(page)).to_contain_text("needs your check")
    before, after = map(float, re.findall(r"Grade ([\d.]+)", review(page).inner_text()))
    assert after < before
    assert_accessible(page)
    page.keyboard.press("a")
    reads(page, text.replace(source, draft))
    page.get_by_role("button", name="Undo").click()
    reads(page, text)
    expect(review(page)).to_contain_text("of 3")
    review(page).focus()
    for _ in HARD:
        page.keyboard.press("d")
    expect(review(page)).to_be_hidden()
    expect(editor(page)).to_be_focused()
    reads(page, text)
    assert count(services, Choice) == 0


def test_an_edited_rewrite_keeps_links_and_emphasis_wherever_they_move(page, url):
    html = (
        '<ul><li><p>Applicants <b>must not</b> utilize the <a href="https://example.org/">online '
        "form</a> prior to <i>obtaining authorisation</i>.</p></li></ul>"
    )
    opened(page, url, "x", html)
    page.get_by_role("button", name="Rewrite this sentence").click()
    review(page).get_by_role("button", name="Edit").click()
    assert_accessible(page)
    own = "The online form 🙂 must not be used until you are getting approval."
    page.get_by_label("Your version").fill(own)
    page.keyboard.press("Enter")
    expect(editor(page).locator("li")).to_have_text(own)
    for tag, words in {"a": "online form", "strong": "must not"}.items():
        expect(editor(page).locator(tag)).to_have_text([words])
    assert "approval" in "".join(editor(page).locator("em").all_text_contents())
    assert "used" not in "".join(editor(page).locator("em").all_text_contents())


def test_a_selection_an_easy_sentence_and_a_withheld_one(page, url):
    opened(page, url, f'{HARD[0]}\n\n{EASY}\n\n"{HARD[1]}"')
    editor(page).locator("p").nth(1).click(position={"x": 20, "y": 12})
    page.get_by_role("button", name="This sentence", exact=True).click()
    expect(review(page)).to_contain_text("easy enough")
    editor(page).press("Shift+ControlOrMeta+End")
    page.get_by_role("button", name="Selection").click()
    expect(review(page)).to_contain_text("2 sentences: 0 rewritten, 1 withheld")
    expect(review(page)).to_contain_text("The sentence is quoted")
    expect(review(page).get_by_role("button", name="Accept")).to_be_hidden()


def test_a_late_rewrite_never_lands_on_changed_text_and_stop_stops(page, url):
    opened(page, url, " ".join(HARD))
    held = []
    page.route("**/api/v1/rewrite", lambda route: held.append(route))

    def next_request(number):
        eventually(lambda: page.wait_for_timeout(20) or len(held) == number, seconds=30)
        return held[-1]

    page.keyboard.press("Shift+F9")
    first = next_request(1)
    editor(page).locator("p").click(position={"x": 40, "y": 12})
    page.keyboard.type("typed")
    first.continue_()
    next_request(2).continue_()
    third = next_request(3)
    assert side(page, "before") == marked(page, "under-review") == HARD[1]
    assert 0 < float(page.get_by_role("progressbar").get_attribute("value")) < 1
    page.get_by_role("button", name="Stop").click()
    with page.expect_response("**/api/v1/rewrite"):
        third.continue_()
    expect(review(page).get_by_role("status")).to_have_text("Stopped.")
    expect(review(page).get_by_role("heading")).to_have_text("Rewrite")


def test_a_long_text_goes_to_the_worker_unless_learning_is_off(page, url, services):
    opened(page, url, LONG)
    page.get_by_role("button", name="Whole text").click()
    expect(review(page)).to_contain_text("Waiting for the worker")
    page.get_by_role("button", name="Stop").click()
    eventually(lambda: not count(services, LongRewrite))
    page.get_by_role("button", name="Whole text").click()
    expect(review(page)).to_contain_text("Waiting for the worker")
    (worker := threading.Thread(target=finish_jobs, args=(services,))).start()
    expect(review(page)).to_contain_text("338 sentences")
    worker.join()
    page.keyboard.press("ArrowRight")
    assert side(page, "before") == marked(page, "under-review") == HARD[1]
    expect(editor(page).locator(".under-review").first).to_be_in_viewport()
    eventually(lambda: not count(services, LongRewrite))
    with page.expect_response("**/me"):
        page.get_by_label("Learn from my choices").uncheck()
    with page.expect_response("**/api/v1/rewrite"):
        page.get_by_role("button", name="Whole text").click()
    assert count(services, LongRewrite) == 0
