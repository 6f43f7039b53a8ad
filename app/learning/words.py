"""Wording that several writers typed becomes a candidate for everyone."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.accounts.tables import User
from app.learning.tables import WRITERS, LearnedWord, Vote

FEWEST_WRITERS = 3
_WORDING = re.compile(r"[^\W\d_]+(?:[ '-][^\W\d_]+){0,5}")

Key = tuple[str, str, str]  # the target's lemma and part of speech, and the wording


class Support(NamedTuple):
    writers: int
    leads: bool


def is_wording(text: str) -> bool:
    """A few words, with no digits, links or markup."""
    return bool(_WORDING.fullmatch(text))


def find_new_words(session: Session, is_insult: Callable[[str], bool]) -> dict[Key, Support]:
    """Writers are counted, never votes, so typing a word again and again adds nothing."""
    typed: dict[Key, set[int]] = defaultdict(set)
    chose: dict[Key, set[int]] = defaultdict(set)
    voted: dict[tuple[str, str], set[int]] = defaultdict(set)
    columns = select(Vote.user_id, Vote.action, Vote.lemma, Vote.pos, Vote.wording).distinct()
    # An outsider has no account, so one person could pass for three.
    writers_votes = columns.join(User).where(Vote.scope == WRITERS, User.role != "outsider")
    for user, action, lemma, pos, wording in session.execute(writers_votes):
        voted[lemma, pos].add(user)
        if wording:
            chose[lemma, pos, wording].add(user)
            if action == "own":
                typed[lemma, pos, wording].add(user)
    return {
        key: Support(len(writers), leads=2 * len(chose[key]) > len(voted[key[:2]]))
        for key, writers in typed.items()
        if len(writers) >= FEWEST_WRITERS and is_wording(key[2]) and not is_insult(key[2])
    }


def store_new_words(session: Session, found: dict[Key, Support]) -> None:
    """Words that lost their support go. An admin's removals stay removed."""
    stored = {(w.lemma, w.pos, w.wording): w for w in session.scalars(select(LearnedWord))}
    for key, word in stored.items():
        if key not in found and not word.removed:
            session.delete(word)
    for (lemma, pos, wording), support in found.items():
        word = stored.get((lemma, pos, wording)) or LearnedWord(
            lemma=lemma, pos=pos, wording=wording
        )
        word.writers, word.leads = support
        session.add(word)
