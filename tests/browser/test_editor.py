import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from app.learning.tables import ShownList, Vote
from tests.browser.actions import accept, assert_accessible, editor, highlight, option, paste, reads
from tests.support import count, eventually

TEXT = "🙂 It was an arduous climb. Please utilize the door."


@pytest.fixture
def opened(page, url):
    page.goto(url)
    paste(page, TEXT)
    expect(page.locator("mark.hard")).to_contain_text(["arduous", "utilize"])
    return page


@pytest.fixture
def expect_votes(page, services):
    def expect_votes(*expected):
        def votes():
            page.wait_for_timeout(50)
            with services.database.begin() as session:
                return session.execute(select(Vote.lemma, Vote.action, Vote.wording)).all()

        eventually(lambda: sorted(votes()) == sorted(expected), seconds=30)

    return expect_votes


def test_accept_is_one_undo_step_and_the_log_follows(opened, expect_votes):
    highlight(opened, "arduous").click()
    option(opened, "hard").hover()
    reads(opened, TEXT.replace("an arduous", "a hard"))
    opened.keyboard.press("Escape")
    reads(opened, TEXT)
    accept(opened, "arduous", "hard")
    expect_votes(("arduous", "accept", "hard"))
    opened.get_by_role("button", name="Undo").click()
    reads(opened, TEXT)
    expect(highlight(opened, "arduous")).to_be_visible()
    expect_votes()
    opened.get_by_role("button", name="Redo").click()
    reads(opened, TEXT.replace("an arduous", "a hard"))
    expect_votes(("arduous", "accept", "hard"))


def test_everything_works_with_no_mouse_and_the_caret_stays(opened, expect_votes):
    keys = opened.keyboard
    keys.press("F8")
    expect(opened.get_by_role("listbox").get_by_role("option", selected=True)).to_be_focused()
    keys.press("k")
    expect(highlight(opened, "arduous")).to_have_count(0)
    keys.press("F8")
    expect(option(opened, "use")).to_be_focused()
    keys.press("Enter")
    keys.type(" We fell")
    reads(opened, TEXT.replace("utilize", "use") + " We fell")
    keys.press("ControlOrMeta+.")
    keys.press("t")
    keys.type("slipped\n")
    reads(opened, TEXT.replace("utilize", "use") + " We slipped")
    expect_votes(("arduous", "keep", None), ("utilize", "accept", "use"), ("fall", "own", "slip"))
    opened.get_by_role("button", name="Highlight again").press("Enter")
    expect(highlight(opened, "arduous")).to_be_visible()


def test_typing_over_and_correcting_count_as_own_wording(opened, expect_votes):
    highlight(opened, "utilize").dblclick()
    expect(option(opened, "use")).to_be_visible()
    opened.keyboard.type("go up")
    accept(opened, "arduous", "hard")
    expect_votes(("utilize", "own", "go up"), ("arduous", "accept", "hard"))
    editor(opened).evaluate(
        "node => getSelection().collapse(node.querySelector('p').firstChild, 16)"
    )
    opened.wait_for_timeout(100)
    opened.keyboard.type("ish")
    reads(opened, "🙂 It was a hardish climb. Please go up the door.")
    expect_votes(("utilize", "own", "go up"), ("arduous", "own", "hardish"))


def test_a_slow_reply_never_lands_on_changed_text(page, url):
    page.goto(url)
    expect(highlight(page, "commence")).to_be_visible()
    held = []
    page.route(
        "**/analyze",
        lambda route: (
            held.append(route) if "door" in route.request.post_data else route.continue_()
        ),
    )
    paste(page, "Please utilize the door.")
    eventually(lambda: page.wait_for_timeout(50) or held)
    page.keyboard.press("Home")
    page.keyboard.type("Now then. ")
    reads(page, "Now then. Please utilize the door.")
    eventually(
        lambda: (
            page.wait_for_timeout(50)
            or "then. Please" in held[-1].request.post_data
            or len(held) > 1
        )
    )
    with page.expect_response("**/analyze"):
        held.pop(0).continue_()
    page.wait_for_timeout(300)
    expect(page.locator("mark.hard")).to_have_count(0)
    page.unroute("**/analyze")
    expect(page.locator("mark.hard")).to_have_text(["utilize"])


def test_a_slow_list_does_not_open_over_an_edit(page, url):
    held = []
    page.route("**/suggest", lambda route: held.append(route))
    page.goto(url)
    highlight(page, "commence").click()
    expect(page.get_by_text("Looking for simpler words")).to_be_visible()
    page.keyboard.type("x")
    with page.expect_response("**/suggest"):
        held[0].continue_()
    expect(page.locator("#popover")).to_be_hidden()


def test_only_the_changed_paragraph_is_sent_again(page, url):
    page.goto(url)
    expect(page.locator("#findings-panel")).to_have_attribute("aria-busy", "false")
    sent = []
    page.on(
        "request", lambda r: r.url.endswith("/analyze") and sent.append(r.post_data_json["text"])
    )
    editor(page).press("ControlOrMeta+Home")
    with page.expect_response("**/analyze"):
        page.keyboard.insert_text("Big ")
    expect(page.locator("#findings-panel")).to_have_attribute("aria-busy", "false")
    assert sent == ["Big Changes to your water service"]


def test_offline_a_prefetched_list_opens_and_the_choice_is_sent_later(
    opened, services, expect_votes
):
    expect(opened.locator("#findings .hint")).to_contain_text(["use"])
    assert count(services, ShownList) > 0
    opened.context.set_offline(True)
    accept(opened, "utilize", "use")
    expect(opened.locator("#trouble")).to_contain_text("cannot be reached")
    expect_votes()
    opened.context.set_offline(False)
    opened.reload()
    reads(opened, TEXT.replace("utilize", "use"))
    expect_votes(("utilize", "accept", "use"))


def test_a_prefetch_that_was_refused_as_busy_is_asked_again(page, url):
    busy = {"status": 503, "headers": {"Retry-After": "1"}}
    page.route("**/suggest", lambda route: route.fulfill(**busy), times=4)
    page.goto(url)
    paste(page, "Please utilize the door.")
    expect(page.locator("#findings .hint")).to_contain_text(["use"])


def test_composition_is_not_disturbed(opened):
    devtools = opened.context.new_cdp_session(opened)
    for partial in ("に", "にほ"):
        devtools.send(
            "Input.imeSetComposition",
            {"text": partial, "selectionStart": len(partial), "selectionEnd": len(partial)},
        )
        opened.wait_for_timeout(600)  # long enough for an analysis to come due
    devtools.send("Input.insertText", {"text": "日本"})
    reads(opened, TEXT + "日本")


def test_the_original_and_reload(opened, expect_votes):
    accept(opened, "utilize", "use")
    expect_votes(("utilize", "accept", "use"))
    opened.get_by_role("button", name="Show original").click()
    expect(opened.locator("#changes del")).to_contain_text("utilize")
    expect(opened.locator("#changes ins")).to_contain_text("use")
    for answer, text in (("Cancel", TEXT.replace("utilize", "use")), ("Reload", TEXT)):
        opened.locator("#reload").click()
        opened.locator("#confirm").get_by_role("button", name=answer).click()
        reads(opened, text)
    expect_votes()


def test_the_grade_picker_and_readability(page, url):
    page.goto(url)
    expect(page.locator("#grade-verdict")).to_be_visible()
    at_six = page.locator("mark.hard").count()
    page.get_by_label("Readers").select_option("12")
    expect(page.locator("#grade-verdict")).to_have_text("Right for your readers")
    eventually(lambda: page.locator("mark.hard").count() < at_six)


def test_a_word_with_no_substitute_says_so(opened):
    paste(opened, "She was tested for\ntuberculosis. <img src=x>")
    highlight(opened, "tuberculosis").click()
    expect(opened.locator("#popover-note")).to_contain_text("No simpler word")
    expect(editor(opened).locator("p")).to_have_count(1)
    expect(editor(opened)).to_contain_text("<img src=x>")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 1280), ("light", 375)])
def test_axe_finds_nothing_serious(page, url, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(url)
    for name in ("Instructions", "Show original"):
        page.get_by_role("button", name=name).click()
    highlight(page, "commence").click()
    expect(option(page, "start")).to_be_visible()
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
