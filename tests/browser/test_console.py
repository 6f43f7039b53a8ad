"""Against `plainer serve` itself, with its worker."""

import re
import subprocess

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.actions import assert_accessible, highlight, paste
from tests.support import ADMIN_TOKEN, PLAINER, Actor, environment, eventually

PASSWORD = "correct horse battery"


@pytest.fixture
def start(settings, engine):
    servers = []

    def start(**variables):
        command = [*PLAINER, "serve", "--port", str(variables.pop("port", 0))]
        server = subprocess.Popen(
            command, env=environment(settings, **variables), stdout=subprocess.PIPE, text=True
        )
        servers.append(server)
        url, link = (re.search(r"http\S+", server.stdout.readline())[0] for _ in range(2))
        eventually(lambda: httpx.get(f"{url}/readyz", timeout=60).is_success)
        return url, link

    yield start
    for server in servers:
        server.terminate()
        server.communicate(timeout=60)


def fill_in(page, name, password, button):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name=button).click()


def first_suggestion(page, url):
    page.goto(url)
    paste(page, "The lessons will commence after lunch.")
    expect(page.locator("#word-count")).to_have_text("6")
    highlight(page, "commence").click()
    return page.locator("#options .word").first


def test_from_a_choice_through_the_consoles_button_to_a_changed_order(page, start):
    url, link = start(admin_token=ADMIN_TOKEN)
    expect(first_suggestion(page, url)).to_have_text(re.compile("start|begin"))
    page.get_by_role("button", name="Type my own").click()
    page.get_by_label("Your own wording").fill("kick off")
    with page.expect_response("**/choices"):
        page.keyboard.press("Enter")
    admin = Actor(httpx.Client(base_url=url, timeout=60), ADMIN_TOKEN)
    for name in ("ann", "bo"):
        admin.add_writer(name).type_own("The match will commence at two.", "commence", "kick off")

    page.goto(link)
    fill_in(page, "root", PASSWORD, "Create admin")
    page.wait_for_url("**/admin")
    expect(first_suggestion(page, url)).to_have_text(re.compile("start|begin"))
    page.get_by_role("link", name="Learning").click()
    page.get_by_role("button", name="Retrain now").click()
    expect(page.get_by_role("cell", name="kick off")).to_be_visible(timeout=120_000)
    assert_accessible(page)
    expect(first_suggestion(page, url)).to_have_text("kick off")
    expect(page.get_by_text("From your team")).to_be_visible()


def test_from_an_empty_install_with_logins_to_a_working_admin_and_writer(page, start, free_port):
    url, link = start(port=free_port, public_url=f"http://127.0.0.1:{free_port}")
    page.goto(url)
    expect(page.get_by_role("heading", name="Log in")).to_be_visible()
    assert_accessible(page)
    page.goto(link)
    fill_in(page, "root", PASSWORD, "Create admin")
    page.get_by_role("link", name="Users").click()
    assert_accessible(page)
    page.get_by_label("Name").fill("ann")
    page.get_by_role("button", name="Add user").click()
    password = page.locator("#reply dt:text('password') + dd").inner_text()
    with page.expect_navigation():
        page.get_by_role("button", name="Done").click()
    page.get_by_role("button", name="Log out").click()
    expect(page.get_by_role("heading", name="Log in")).to_be_visible()

    fill_in(page, "ann", password, "Log in")
    highlight(page, "utilize").click()
    with page.expect_response("**/choices"):
        page.locator("#options .word").first.click()
    page.get_by_role("link", name="Your data", exact=True).click()
    expect(page.get_by_role("row", name="utilize use")).to_be_visible()
    assert_accessible(page)
    assert page.goto(f"{url}/admin").status == 403
