from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from app.documents.text_file import TextFile
from app.rewriting.files import rewrite_file
from app.scheduler import ModelScheduler
from app.writing.adviser import Adviser
from ml.errors import InvalidInput
from ml.glossary import Glossary
from tests.app.rewriting.texts import HARD as SENTENCES

TEXT = "\n# Café rules\n\nPlease utilize\nthe “side” ramp.  \n \n\n* Obtain a pass\n"
HARD = "remuneration"
PROTECTED = [
    f"`{HARD}`",
    f"``a ` {HARD}``",
    f"[pay](docs/{HARD}.md)",
    f"[pay]({HARD})",
    f'[pay](<a b> "{HARD}")',
    f"![pay]({HARD}(1))",
    f"<https://example.org/{HARD}>",
    f'<span class="{HARD}">pay</span>',
    f"[pay][{HARD}]",
    f"\n\n```\n{HARD}\n\n{HARD} here\n```\n\n",
    f"\n\n~~~~\n~~~\n{HARD}\n~~~~\n\n",
    f"\n\nText:\n\n    {HARD}\n\n",
    f"\n\n[label]: {HARD}\n\n",
    f"\n\n> ```\n> {HARD}\n> ```\n\n",
    f"<!-- {HARD} -->",
    f"````{HARD}```` x",
    f"\n\n[label]:\n  {HARD}\n\n",
]


@pytest.fixture(scope="module")
def adviser(engine):
    with closing(ModelScheduler(lambda: engine, 1)) as models:
        yield Adviser(models, Glossary())


def code_in(markdown):
    """By a parser that the product does not use for inline markup."""
    blocks = MarkdownIt().parse(markdown)
    tokens = (token for block in blocks for token in (block, *(block.children or [])))
    kinds = ("fence", "code_block", "code_inline", "html_inline", "link_open", "image")
    return [(token.type, token.content, token.attrs) for token in tokens if token.type in kinds]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_every_form_reads_the_same_and_is_saved_in_that_form(encoding, newline):
    def encoded(text):
        return text.replace("\n", newline).encode(encoding)

    file = TextFile(encoded(TEXT), markdown=True)
    paragraphs = file.content().paragraphs()
    assert file.text == TEXT
    assert file.save(paragraphs) == encoded(TEXT)
    changed = [
        text.replace("utilize", "use").replace("Obtain", "Get\nhold of") for text in paragraphs
    ]
    assert file.save(changed) == encoded(
        TEXT.replace("utilize", "use").replace("Obtain", "Get\nhold of")
    )


@given(
    st.text("ab \n\r", max_size=30),
    st.lists(st.sampled_from(["a", "b", "a b", "c\nd"]), max_size=5),
)
@hypothesis_settings(max_examples=400)
def test_any_text_survives_and_takes_any_edit(text, paragraphs):
    file = TextFile(text.encode(), markdown=False)
    assert file.save(file.content().paragraphs()) == text.encode()
    if not ("\r" in text and "\n" in text.replace("\r\n", "")):  # a new CR may join an old LF
        assert TextFile(file.save(paragraphs), markdown=False).content().paragraphs() == paragraphs


def test_a_character_that_the_encoding_lacks_is_named():
    with pytest.raises(InvalidInput, match="cp1252, has no '🙂'"):
        TextFile("Café".encode("cp1252"), markdown=False).save(["Café 🙂"])


@given(
    st.booleans(),
    st.lists(st.sampled_from([*PROTECTED, "Please utilize it.", "an", "\n\n"]), max_size=6),
)
def test_code_links_and_front_matter_are_never_flagged_or_changed(engine, front_matter, pieces):
    text = f"---\ntitle: {HARD}\n\nmore: {HARD}\n---\n" * front_matter + " ".join(
        ["Now", *pieces, "\n\nWe utilize it."]
    )
    file = TextFile(text.encode(), markdown=True)
    in_source = engine.analyze(text, format="markdown", grade=2).highlights
    in_editor = engine.analyze(file.content().prose(), grade=2).highlights
    for highlights in (in_source, in_editor):
        assert highlights[-1].text == "utilize"
        assert not any(HARD in highlight.text for highlight in highlights)
    saved = file.save(
        [paragraph.replace("utilize", "use") for paragraph in file.content().paragraphs()]
    )
    assert saved.decode() == text.replace("utilize", "use")


@hypothesis_settings(max_examples=15)
@given(st.lists(st.sampled_from(PROTECTED), min_size=1, max_size=3))
def test_a_rewrite_never_changes_them_either(adviser, pieces):
    front_matter = f"---\nsummary: {SENTENCES[0]}\n---\n"
    sentence = "Applicants who require {} should subsequently notify the department."
    text = front_matter + "\n".join(map(sentence.format, pieces))
    file = TextFile(text.encode(), markdown=True)
    saved = file.save(rewrite_file(adviser, file, 2).paragraphs).decode()
    assert saved.startswith(front_matter)
    assert code_in(saved) == code_in(text)
    assert saved.count(HARD) == text.count(HARD)
