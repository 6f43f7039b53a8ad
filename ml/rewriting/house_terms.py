"""What a glossary asks of a rewrite: terms that stay, terms that give way, and banned words."""

from collections.abc import Iterator

from ml.glossary import Entry, Glossary
from ml.rewriting.masking import Hidden
from ml.text.inflection import POS_OF_TAG, follows_auxiliary, forms, lemmatize
from ml.text.spans import Span
from ml.text.tokens import canonical, token_texts, tokenize


def _preferred(entry: Entry, written: str, before: list[str]) -> str:
    """The replacement, inflected as the term was."""
    if written == canonical(entry.term):
        return entry.text
    tags = [
        tag
        for tag, pos in POS_OF_TAG.items()
        if written in forms(lemmatize(canonical(entry.term), pos), tag)
    ]
    if "VBN" in tags and follows_auxiliary(before):
        tags = ["VBN"]
    inflected = (
        form for tag in tags for form in forms(lemmatize(entry.text, POS_OF_TAG[tag]), tag)
    )
    return next(inflected, entry.text)


def ruled_terms(sentence: str, glossary: Glossary) -> Iterator[Hidden]:
    tokens = tokenize(sentence)
    for first, last, (entry, *_) in glossary.matches(tokens):
        final = tokens[last - 1]
        span = Span(tokens[first].start, final.end - 2 * final.lower.endswith("'s"))
        written = span.of(sentence)
        if entry.action == "replace":
            before = [token.lower for token in tokens[:first]]
            yield Hidden(span, _preferred(entry, canonical(written), before), is_word=True)
        elif entry.action in ("keep", "explain"):
            has_borrowed_capital = first == 0 and entry.term.islower() and written[1:].islower()
            yield Hidden(span, written.lower() if has_borrowed_capital else written, is_word=True)


def breaks_glossary(source: str, draft: str, glossary: Glossary) -> bool:
    """Whether the draft brings in a word that is never to be offered, or one to be replaced."""
    if any(match.rule == "replace" for match in glossary.matches(tokenize(draft))):
        return True  # the source's own are hidden
    return not glossary.banned_in(token_texts(draft)) <= glossary.banned_in(token_texts(source))
