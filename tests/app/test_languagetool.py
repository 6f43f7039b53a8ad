import json

import pytest
from pylanguagetool import api

from app.learning.tables import ShownList
from tests.support import count


def check(client, headers=None, **fields):
    return client.post("/v2/check", data={"language": "en-US", **fields}, headers=headers)


def corrected(source, match):
    """Apply the first replacement as a JavaScript or Java client would."""
    units = source.encode("utf-16-le")
    start, end = 2 * match["offset"], 2 * (match["offset"] + match["length"])
    return (
        units[:start] + match["replacements"][0]["value"].encode("utf-16-le") + units[end:]
    ).decode("utf-16-le")


def test_pylanguagetool(url, services):
    text = "🙂🙂 Please utilize the door."
    (match,) = api.check(text, f"{url}/v2/", "auto")["matches"]
    assert corrected(text, match) == "🙂🙂 Please use the door."
    assert (match["context"]["offset"], match["context"]["length"]) == (12, 7)
    assert {"name": "English (GB)", "code": "en", "longCode": "en-GB"} in api.get_languages(
        f"{url}/v2/"
    )
    assert count(services, ShownList) == 0


def test_a_match_takes_in_the_article(client):
    (match,) = check(client, text="It was an arduous climb.").json()["matches"]
    assert (match["offset"], match["length"]) == (7, 10)
    assert "a hard" in [replacement["value"] for replacement in match["replacements"]]


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        (
            ["<p>", "🙂 Please ", '<b id="🙂">', "utilize", "</b>", " it."],
            '<p>🙂 Please <b id="🙂">use</b> it.',
        ),
        (["<p>", "Wash prior ", "<i></i>", "to meals."], "<p>Wash before meals."),
    ],
)
def test_offsets_count_the_markup(client, pieces, expected):
    annotation = [
        {"markup": p, "interpretAs": "\n\n" * (p == "<p>")} if p[0] == "<" else {"text": p}
        for p in pieces
    ]
    (match,) = check(client, data=json.dumps({"annotation": annotation})).json()["matches"]
    assert corrected("".join(pieces), match) == expected


def test_offsets_are_right_when_the_form_is_not_escaped(client):
    body = "text=🙂 The café’s staff utilize it.&language=en-US".encode()
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    match = client.post("/v2/check", content=body, headers=headers).json()["matches"][-1]
    assert (match["offset"], match["length"]) == (20, 7)


def test_mending_an_article_never_eats_markup(client):
    annotation = [
        {"text": "It was an "},
        {"markup": "<b>"},
        {"text": "arduous"},
        {"markup": "</b>"},
        {"text": " climb."},
    ]
    (match,) = check(client, data=json.dumps({"annotation": annotation})).json()["matches"]
    assert (match["offset"], match["length"]) == (13, 7)
    assert "hard" not in [replacement["value"] for replacement in match["replacements"]]


def test_where_a_login_is_required_a_token_is_the_api_key(client, admin, settings):
    token = admin.add_writer("ann").token
    settings.public_url = "https://plainer.example"
    statuses = [
        check(client, text="Go.", username="ann", **key).status_code
        for key in ({"apiKey": token}, {"apiKey": "x"}, {})
    ]
    assert statuses == [200, 401, 401]


def test_extensions_may_call_and_other_sites_may_not(client):
    origin = "moz-extension://0c1f-77"
    assert (
        check(client, {"Origin": origin}, text="").headers["Access-Control-Allow-Origin"] == origin
    )
    assert check(client, {"Origin": "https://other.example"}, text="Go.").status_code == 403
    assert (
        client.post("/api/v1/analyze", json={"text": "Go."}, headers={"Origin": origin}).status_code
        == 403
    )


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"text": "a", "data": '{"text": "a"}'},
        {"data": "{"},
        {"data": "{}"},
        {"text": "a", "language": "de"},
    ],
)
def test_bad_requests(client, fields):
    assert check(client, **fields).status_code == 422
