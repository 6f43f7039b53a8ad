from contextlib import AbstractContextManager
from typing import Annotated

import typer
from sqlalchemy.orm import Session

from app.accounts import users
from app.database import Database
from app.settings import Settings

cli = typer.Typer(help="Manage writers and admins.", no_args_is_help=True)
AskPassword = Annotated[
    bool, typer.Option("--ask-password", help="Type one, in place of a random one.")
]


def _session() -> AbstractContextManager[Session]:
    database = Database(Settings())
    database.migrate()
    return database.begin()


def _choose_password(ask: bool) -> str:
    if ask:
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))
    return users.new_password()


@cli.command()
def add(
    name: str,
    admin: Annotated[bool, typer.Option("--admin")] = False,
    ask_password: AskPassword = False,
) -> None:
    """Add a user, and print their password and API token."""
    password = _choose_password(ask_password)
    with _session() as session:
        user = users.create(session, name, role="admin" if admin else "writer", password=password)
        token = users.replace_token(session, user)
    typer.echo(f"token: {token}" if ask_password else f"password: {password}\ntoken: {token}")


@cli.command("list")
def list_users() -> None:
    """Show every user."""
    with _session() as session:
        for user in users.people(session):
            typer.echo(f"{user.name}\t{user.role}\t{'disabled' if user.disabled else 'active'}")


@cli.command("password")
def reset_password(name: str, ask_password: AskPassword = False) -> None:
    """Set a new password, and end the user's sessions."""
    password = _choose_password(ask_password)
    with _session() as session:
        users.set_password(session, users.find(session, name), password)
    typer.echo("The password is set." if ask_password else f"password: {password}")


@cli.command("token")
def replace_token(name: str) -> None:
    """Print a new API token. The old one stops working."""
    with _session() as session:
        token = users.replace_token(session, users.find(session, name))
    typer.echo(f"token: {token}")


@cli.command()
def disable(name: str) -> None:
    """Stop a user's logins and token. Their data stays."""
    with _session() as session:
        users.set_disabled(session, users.find(session, name), disabled=True)


@cli.command()
def enable(name: str) -> None:
    """Let a disabled user back in."""
    with _session() as session:
        users.set_disabled(session, users.find(session, name), disabled=False)
