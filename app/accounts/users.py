"""Creating and changing accounts."""

import re
import secrets
import threading
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.accounts import credentials
from app.accounts.tables import User
from app.database import upsert
from app.errors import Conflict, NotFound
from ml.errors import InvalidInput

# Brackets are not allowed in a name, so nobody can take these.
LOCAL_WRITER, TOKEN_ADMIN = "(local)", "(admin token)"
SHORTEST_PASSWORD = 10

_NAME = re.compile(r"\w[\w .@+'-]{0,79}")
_HASHER = PasswordHasher()
_HASHING = threading.Semaphore(2)  # each hash takes 64 MB


def _hash(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise InvalidInput(
            f"That password is too short. Use {SHORTEST_PASSWORD} characters or more."
        )
    with _HASHING:
        return _HASHER.hash(password)


@cache
def _decoy_hash() -> str:
    return _hash(new_password())


def new_password() -> str:
    return secrets.token_urlsafe(12)


def create(
    session: Session, name: str, *, role: str = "writer", password: str | None = None
) -> User:
    name = name.strip()
    if not _NAME.fullmatch(name):
        raise InvalidInput("Use a name of 1 to 80 letters, digits, spaces and . @ + ' - _")
    values = {
        "name": name,
        "role": role,
        "password_hash": None if password is None else _hash(password),
    }
    user: User | None = session.scalar(
        upsert(session, User).values(values).on_conflict_do_nothing().returning(User)
    )
    if not user:
        raise Conflict(f"There is already a user called {name}. Choose another name.")
    return user


def built_in(session: Session, name: str, role: str) -> User:
    """An account that the service makes for itself on first need."""
    query = select(User).where(User.name == name)
    if not (user := session.scalar(query)):
        session.execute(upsert(session, User).values(name=name, role=role).on_conflict_do_nothing())
        user = session.scalars(query).one()
    return user


def people(session: Session) -> list[User]:
    query = select(User).where(
        User.role != "outsider", User.name.not_in((LOCAL_WRITER, TOKEN_ADMIN))
    )
    return list(session.scalars(query.order_by(User.name)))


def find(session: Session, key: int | str) -> User:
    """A person's account, by id or by name."""
    for user in people(session):
        if key in (user.id, user.name):
            return user
    raise NotFound(f"There is no user {key}. `plainer users list` shows them all.")


def admins(session: Session) -> list[User]:
    return [user for user in people(session) if user.role == "admin" and not user.disabled]


def set_password(session: Session, user: User, password: str) -> None:
    user.password_hash = _hash(password)
    credentials.revoke(session, "session", user.id)


def replace_token(session: Session, user: User) -> str:
    credentials.revoke(session, "token", user.id)
    return credentials.issue(session, "token", user.id)


def set_disabled(session: Session, user: User, *, disabled: bool) -> None:
    if disabled and admins(session) == [user]:
        raise Conflict(f"{user.name} is the only admin. Add another admin first.")
    user.disabled = disabled
    credentials.revoke(session, "session", user.id)


def check_password(session: Session, name: str, password: str) -> User | None:
    user = session.scalar(select(User).where(User.name == name.strip(), ~User.disabled))
    # An unknown name costs the same time as a wrong password.
    expected = (user and user.password_hash) or _decoy_hash()
    try:
        with _HASHING:
            _HASHER.verify(expected, password)
    except VerificationError:
        return None
    return user
