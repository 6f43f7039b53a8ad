"""The same routes serve a writer's own glossary and, under /admin, the team's."""

from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel
from sqlalchemy import delete

from app.accounts.identity import Caller
from app.errors import NotFound
from app.glossary import entries
from app.glossary.tables import GlossaryEntry
from app.services import ServicesDep
from app.web.downloads import download
from app.web.schemas import Line, RowId, Text
from app.web.uploads import Upload


class NewEntry(BaseModel):
    term: Line
    action: Literal["keep", "replace", "never", "explain"]
    text: Text = ""


class StoredEntry(NewEntry, from_attributes=True):
    id: int


def _routes(prefix: str, owner_of: Callable[..., int | None]) -> APIRouter:
    routes = APIRouter(prefix=prefix, tags=["glossary"])
    whose = Depends(owner_of)

    @routes.get("")
    def list_entries(
        owner: Annotated[int | None, whose], services: ServicesDep
    ) -> list[StoredEntry]:
        with services.database.begin() as session:
            return [StoredEntry.model_validate(row) for row in entries.stored(session, owner)]

    @routes.post("", status_code=204)
    def add_entry(
        body: NewEntry, owner: Annotated[int | None, whose], services: ServicesDep
    ) -> None:
        with services.database.begin() as session:
            entries.add(session, owner, [entries.make_entry(body.term, body.action, body.text)])

    @routes.delete("/entries/{entry_id}", status_code=204)
    def remove_entry(
        entry_id: RowId, owner: Annotated[int | None, whose], services: ServicesDep
    ) -> None:
        removal = delete(GlossaryEntry).filter_by(id=entry_id, user_id=owner)
        with services.database.begin() as session:
            if not session.scalar(removal.returning(GlossaryEntry.id)):
                raise NotFound(f"This glossary has no entry {entry_id}. Reload the list.")

    @routes.get("/csv", response_class=Response)
    def export_csv(owner: Annotated[int | None, whose], services: ServicesDep) -> Response:
        with services.database.begin() as session:
            return download(
                [entries.to_csv(entries.stored(session, owner))], "text/csv", "glossary.csv"
            )

    @routes.post("/csv")
    def import_csv(
        owner: Annotated[int | None, whose], content: Upload, services: ServicesDep
    ) -> dict[str, int]:
        """The body is the file. Its rows are added to the glossary, all or none."""
        parsed = entries.parse_csv(content)
        with services.database.begin() as session:
            return {"rows": len(parsed), "new": entries.add(session, owner, parsed)}

    return routes


def _the_caller(user: Caller) -> int:
    return user.id


router = _routes("/api/v1/glossary", _the_caller)
team_router = _routes("/glossary", lambda: None)
