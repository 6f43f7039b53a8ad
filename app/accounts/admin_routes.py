from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

from app.accounts import users
from app.services import ServicesDep
from app.web.schemas import Line, RowId

router = APIRouter(prefix="/users")


class NewUser(BaseModel):
    name: Line
    role: Literal["writer", "admin"] = "writer"
    password: Line | None = None


class CreatedUser(BaseModel):
    id: int
    token: str
    password: str


class UserSummary(BaseModel, from_attributes=True):
    id: int
    name: str
    role: str
    disabled: bool


class UserChange(BaseModel):
    disabled: bool


@router.get("")
def list_users(services: ServicesDep) -> list[UserSummary]:
    with services.database.begin() as session:
        return [UserSummary.model_validate(user) for user in users.people(session)]


@router.post("", status_code=201)
def add_user(body: NewUser, services: ServicesDep) -> CreatedUser:
    """The token, and the password if none was given, are shown only this once."""
    password = body.password or users.new_password()
    with services.database.begin() as session:
        user = users.create(session, body.name, role=body.role, password=password)
        return CreatedUser(id=user.id, token=users.replace_token(session, user), password=password)


@router.post("/{user_id}/password")
def reset_password(user_id: RowId, services: ServicesDep) -> dict[str, str]:
    password = users.new_password()
    with services.database.begin() as session:
        users.set_password(session, users.find(session, user_id), password)
    return {"password": password}


@router.patch("/{user_id}", status_code=204)
def change_user(user_id: RowId, body: UserChange, services: ServicesDep) -> None:
    with services.database.begin() as session:
        users.set_disabled(session, users.find(session, user_id), disabled=body.disabled)
