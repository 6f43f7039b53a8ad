"""What a person does on the page."""

from pathlib import Path

from playwright.sync_api import expect

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"


def editor(page):
    return page.get_by_role("textbox", name="Your text")


def paste(page, text, html=None):
    """Replace everything, through the browser's own paste event."""
    editor(page).press("ControlOrMeta+a")
    editor(page).evaluate(
        """(node, formats) => {
            const clipboardData = new DataTransfer();
            for (const [type, value] of Object.entries(formats)) {
                if (value) clipboardData.setData(type, value);
            }
            const options = {clipboardData, bubbles: true, cancelable: true};
            node.dispatchEvent(new ClipboardEvent("paste", options));
        }""",
        {"text/plain": text, "text/html": html},
    )


def highlight(page, word):
    return page.locator("mark.hard", has_text=word).first


def option(page, word):
    return page.locator("#options [role=option]").filter(has=page.get_by_text(word, exact=True))


def accept(page, word, replacement):
    highlight(page, word).click()
    option(page, replacement).click()


def reads(page, text):
    expect(editor(page)).to_have_text(text, use_inner_text=True)


def assert_accessible(page):
    page.evaluate(AXE.read_text("utf-8"))
    violations = page.evaluate("axe.run()")["violations"]
    serious = [v for v in violations if v["impact"] in ("serious", "critical")]
    assert [(v["id"], [node["html"] for node in v["nodes"]]) for v in serious] == []
