from datetime import timedelta

from sqlalchemy import select, update

from app.database import utcnow
from app.documents.tables import Document
from app.privacy import stored_text
from app.tables import metadata
from app.worker.schedule import tick
from tests.app.storage.office import furnish
from tests.support import Actor


def tables_that_hold(services, *phrases):
    with services.database.begin() as session:
        return {
            name
            for name, table in metadata.tables.items()
            for row in session.execute(select(table))
            if any(phrase in repr(row) for phrase in phrases)
        }


def test_old_text_goes_and_the_rest_stays(client, services, settings, admin, monkeypatch):
    monkeypatch.setattr(stored_text, "_ROWS_AT_ONCE", 5)
    ann = Actor(client, furnish(client, services))
    settings.retrain_schedule, later = "off", utcnow() + timedelta(days=31)
    holders = tables_that_hold(services, "café", "Utilize it")
    assert holders >= {"shown_lists", "documents"}
    for settings.retention_days in (0, 32):
        tick(services, later)
        assert tables_that_hold(services, "café", "Utilize it") == holders
    with services.database.begin() as session:
        session.execute(update(Document).filter_by(name="leaflet.docx").values(updated_at=later))
    settings.retention_days = 30
    tick(services, later)
    assert tables_that_hold(services, "café", "Utilize it") == set()
    assert [document["name"] for document in ann.call("GET", "/documents")] == ["leaflet.docx"]
    assert [choice["sentence"][:7] for choice in admin.lines("/admin/choices")] == ["In week"]
    assert ann.suggest("They reside here.", "reside")["model"] == "v1"
    assert len(ann.call("GET", "/glossary")) == 1


def test_deleting_ones_data_leaves_no_row_but_the_login(client, services):
    ann = Actor(client, furnish(client, services))
    ann.call("DELETE", "/me/data")
    users = metadata.tables["users"]
    hers = select(users.c.id).filter_by(name="ann").scalar_subquery()
    with services.database.begin() as session:
        left = [
            name
            for name, table in metadata.tables.items()
            if "user_id" in table.c
            and session.execute(select(table).filter_by(user_id=hers)).first()
        ]
    assert left == ["credentials"]
