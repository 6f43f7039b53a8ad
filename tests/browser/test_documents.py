from playwright.sync_api import expect

from app.documents.word_file import WordFile
from tests.app.documents.samples import leaflet, parts
from tests.browser.actions import accept, assert_accessible, editor, highlight, paste, reads

WORD_CLIPBOARD = """<h1>Title</h1><script>window.ran = true</script>
<p>Be <span style="font-weight:700">bold</span>: <a href="https://example.org/">here</a>, not
<a href="javascript:window.ran = true">there</a><img src="data:,"></p>
<p style='mso-list:l0 level1 lfo1'><span style='mso-list:Ignore'>1.</span>One</p>
<p style='mso-list:l0 level2 lfo1'><span style='mso-list:Ignore'>·</span>Inner</p>
<p style='mso-list:l0 level1 lfo1'><span style='mso-list:Ignore'>2.</span>Two</p>"""


def open_file(page, url, name, content):
    page.goto(url)
    page.locator("#file").set_input_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    )


def test_a_word_file_opens_takes_an_edit_and_downloads(page, url):
    open_file(page, url, "leaflet é.docx", leaflet())
    expect(editor(page).locator("h1")).to_have_text("Before your visit")
    expect(page.get_by_text("Not checked")).to_be_visible()
    accept(page, "lize", "use")
    with page.expect_download() as download:
        page.get_by_role("button", name="With tracked changes").click()
    saved = download.value.path().read_bytes()
    assert download.value.suggested_filename == "leaflet é.docx"
    assert "Please use the ramp" in WordFile(saved, most_bytes=10**8).text
    assert b'w:author="Plainer"' in parts(saved)["word/document.xml"]
    assert_accessible(page)
    page.get_by_role("button", name="Report").click()
    expect(page.get_by_role("row", name="prior to 1 before")).to_be_visible()
    assert_accessible(page)


def test_a_refused_file_says_why(page, url):
    open_file(page, url, "scan.pdf", b"%PDF-1.7")
    expect(page.get_by_role("alert")).to_contain_text("This is a PDF")


def test_two_tabs_never_overwrite_each_other(page, url):
    open_file(page, url, "note.txt", b"Start.")
    reads(page, "Start.")
    other = page.context.new_page()
    other.goto(page.url)
    reads(other, "Start.")
    with other.expect_response("**/documents/*"):
        paste(other, "Theirs.")
    paste(page, "Mine.")
    with page.expect_navigation():
        page.get_by_role("button", name="Save mine as a copy").click()
    reads(page, "Mine.")
    other.reload()
    reads(other, "Theirs.")
    page.get_by_role("link", name="Documents").click()
    expect(page.get_by_role("link", name="note.txt")).to_have_count(2)
    assert_accessible(page)


def test_tabs_share_the_draft(page, url):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(url)
    paste(other, "Written in the other tab.")
    reads(page, "Written in the other tab.")


def test_pasting_from_word_keeps_the_structure_and_no_script(page, url):
    page.goto(url)
    paste(page, "Title", WORD_CLIPBOARD)
    page.get_by_role("button", name="Save", exact=True).click()
    page.wait_for_url("**/documents/*")
    for selector, texts in {
        "h1": ["Title"],
        "strong": ["bold"],
        "a": ["here"],
        "ol > li > p": ["One", "Two"],
        "ol ul p": ["Inner"],
    }.items():
        expect(editor(page).locator(selector)).to_have_text(texts)
    assert "window.ran" not in editor(page).inner_html()


def test_always_keep_and_insert_an_explanation(page, url):
    page.goto(url)
    paste(page, "Ask about the biopsy. We reimburse you, and they reimbursed us.")
    highlight(page, "biopsy").click()
    page.get_by_role("button", name="Insert explanation").click()
    expect(editor(page)).to_contain_text(
        "the biopsy (taking a small piece of the body to test it). We"
    )
    highlight(page, "reimburse").click()
    page.get_by_role("button", name="Always keep this word").click()
    expect(page.locator("mark.hard")).to_have_count(0)
    page.get_by_role("link", name="Glossary").click()
    expect(page.get_by_role("row", name="reimburse Always keep")).to_be_visible()
    assert_accessible(page)


def test_saving_again_after_a_lost_reply_stores_one_document(page, url, local):
    page.goto(url)
    page.route("**/api/v1/documents", lambda route: (route.fetch(), route.abort()), times=1)
    page.locator("#save").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    with page.expect_navigation():
        page.locator("#save").click()
    assert len(local.call("GET", "/documents")) == 1
