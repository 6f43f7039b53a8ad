"""Which capitalised words are names."""

from collections.abc import Sequence

from ml.lexicon.words import Words
from ml.text.inflection import lemmas_by_pos
from ml.text.tokens import Token

_STARTS_AFRESH = frozenset({":", '"', ".", "!", "?", "•", "|"})
_USUALLY_A_NAME = 0.7
_SOMETIMES_A_NAME = 0.25


def find_names(tokens: Sequence[Token], words: Words) -> set[int]:
    """Indices of a sentence's names and acronyms."""
    lettered = [index for index, token in enumerate(tokens) if token.is_word]
    shouting = len(lettered) > 1 and all(tokens[index].text.isupper() for index in lettered)
    # A list marker such as "(a)" is not the first word.
    first = next((i for i in lettered if i + 1 == len(tokens) or tokens[i + 1].text != ")"), 0)
    names = set()
    for index in lettered:
        token = tokens[index]
        if token.text.islower():
            continue
        word = token.lower.removesuffix("'s")
        opens = index <= first or tokens[index - 1].text in _STARTS_AFRESH
        if (
            word not in words
            or words.facts(word).capital_share > _USUALLY_A_NAME
            or (
                not shouting
                and (
                    not opens
                    or token.text.isupper()
                    or _leads_a_name(word, tokens[index + 1 : index + 3], words)
                )
            )
        ):
            names.add(index)
    return names


def _leads_a_name(word: str, following: Sequence[Token], words: Words) -> bool:
    """ "Prudence Okonkwo" and "Bureau of Reclamation" do; "Notify Dr Roe" does not."""
    ahead = next((token.text for token in following if token.text != "of"), "")
    if not ahead[:1].isupper() or ahead == "I":
        return False
    parts = lemmas_by_pos(word)
    is_plain_opener = "v" in parts or "r" in parts
    return not is_plain_opener or words.facts(word).capital_share > _SOMETIMES_A_NAME
