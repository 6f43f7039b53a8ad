"""API tokens, login sessions and the one-time setup link."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from app.accounts.tables import Credential, User
from app.database import utcnow

SESSION_LIFETIME = timedelta(days=14)
_LIFETIMES = {"token": None, "session": SESSION_LIFETIME, "setup": timedelta(days=1)}


def digest(secret: str) -> str:
    """The secrets are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode("utf-8", "replace")).hexdigest()


def csrf_token(session_secret: str) -> str:
    return digest(f"csrf:{session_secret}")


def issue(session: Session, kind: str, user_id: int | None = None) -> str:
    secret, lifetime = secrets.token_urlsafe(32), _LIFETIMES[kind]
    expires_at = utcnow() + lifetime if lifetime else None
    session.add(
        Credential(secret_hash=digest(secret), kind=kind, user_id=user_id, expires_at=expires_at)
    )
    return secret


def owner(session: Session, kind: str, secret: str) -> User | None:
    return session.scalar(
        select(User)
        .join(Credential)
        .where(Credential.secret_hash == digest(secret), Credential.kind == kind, ~User.disabled)
        .where(or_(Credential.expires_at.is_(None), Credential.expires_at > utcnow()))
    )


def spend(session: Session, kind: str, secret: str) -> bool:
    """Use a secret up. Of two racing requests, only one gets True."""
    statement = delete(Credential).where(
        Credential.secret_hash == digest(secret),
        Credential.kind == kind,
        Credential.expires_at > utcnow(),
    )
    return session.scalar(statement.returning(Credential.kind)) is not None


def revoke(session: Session, kind: str, user_id: int | None) -> None:
    session.execute(
        delete(Credential).where(Credential.kind == kind, Credential.user_id == user_id)
    )
