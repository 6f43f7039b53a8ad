import pytest

from app.glossary.entries import parse_csv, starter
from ml.errors import InvalidInput
from ml.glossary import Entry

ENTRIES = [
    Entry("café latte", "keep"),
    Entry("obtain", "replace", "pick up"),
    Entry("levy", "explain", "a tax, or; a fee"),
]


def add(actor, term, action, text="", path="/glossary"):
    actor.call("POST", path, {"term": term, "action": action, "text": text})


def highlighted(actor, text):
    return [h["text"] for h in actor.call("POST", "/analyze", {"text": text})["highlights"]]


def test_a_kept_term_is_left_in_every_form_for_its_owner_alone(local, admin):
    text = "The physicians’ rota and a physician’s duty. Ask a physician."
    add(local, "Physician", "keep")
    assert not [word for word in highlighted(local, text) if "physician" in word]
    assert local.words(text, "physicians") == []
    assert "physicians" in highlighted(admin, text)


def test_a_preferred_replacement_is_highlighted_inflected_and_first(local, admin):
    text = "Two clients sent an e-mail."
    add(admin, "client", "replace", "service user", "/admin/glossary")
    add(admin, "e-mail", "replace", "email", "/admin/glossary")
    assert highlighted(local, text) == ["clients", "e-mail"]
    assert [local.words(text, word)[0] for word in ("clients", "e-mail")] == [
        "service users",
        "email",
    ]
    add(local, "client", "replace", "guest")
    assert local.words(text, "clients")[:2] == ["guests", "service users"]


def test_a_banned_word_is_never_offered_in_any_form(local):
    text = "She purchased a coat."
    assert "bought" in local.words(text, "purchased")
    add(local, "buy", "never")
    assert "bought" not in local.words(text, "purchased")


def test_explanations(local):
    text = "🙂 She has multiple sclerosis now."
    explanation = local.suggest(text, "sclerosis")["explanation"]
    assert explanation["edit"] == {"start": 28, "end": 28, "text": f" ({explanation['text']})"}
    add(local, "levy", "explain", "our yearly fee")
    reply = local.suggest("Pay both levies.", "levies")
    assert (reply["explanation"]["text"], reply["candidates"]) == ("our yearly fee", [])
    assert len(starter()) >= 250


def test_a_term_of_art_gets_no_loose_synonym(local):
    assert not {"dreams", "nightmares"} & set(
        local.words("It can cause hallucinations.", "hallucinations")
    )


def test_a_writer_cannot_remove_anothers_entry_or_the_teams(local, admin):
    add(admin, "levy", "keep")
    add(admin, "levy", "keep", path="/admin/glossary")
    assert [local.request("DELETE", f"/glossary/entries/{n}").status_code for n in (1, 2)] == [
        404,
        404,
    ]


@pytest.mark.parametrize(
    "content",
    [
        "term,action,text\ncafé latte,keep,\nobtain,replace,pick up\n"
        'levy,explain,"a tax, or; a fee"'.encode("utf-8-sig"),
        "Our terms, 2026;;\r\n;;\r\nTERM ;Action;Text\r\ncafé latte;Keep\r\n;;\r\n"
        'obtain;replace;pick up\r\nlevy;explain;"a tax, or; a fee"'.encode("cp1252"),
        "Notes\tText\tTerm\tAction\r\t\tcafé latte\tkeep\r"
        "x\tpick up\tobtain\treplace\r\ta tax, or; a fee\tlevy\texplain\r".encode("utf-16"),
    ],
)
def test_a_glossary_as_spreadsheets_save_it(content):
    assert parse_csv(content) == ENTRIES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("levy,keep", "No header row"),
        ("term,action\nlevy,keep\nfee,drop", "Line 3: The action"),
        ("term,action,text\nlevy,explain,a tax, or fee", "Line 2 has more cells"),
        ('term,action,text\nlevy,explain,"a tax\nfee,keep,', "Line 2: .*quotation"),
        ("term,action\nlevy,replace", "Line 2: To replace"),
    ],
)
def test_a_bad_glossary_names_the_cause(content, cause):
    with pytest.raises(InvalidInput, match=cause):
        parse_csv(content.encode())


def test_an_export_runs_no_formula_and_imports_to_the_same(local, admin):
    add(local, "=SUM(A1)", "explain", "-1 or @b")
    exported = local.request("GET", "/glossary/csv").content
    assert exported.decode("utf-8-sig").splitlines()[1] == "'=SUM(A1),explain,'-1 or @b"
    for new in (1, 0):
        assert admin.call("POST", "/glossary/csv", content=exported) == {"rows": 1, "new": new}
    assert admin.call("GET", "/glossary")[0]["term"] == "=SUM(A1)"
