"""A study on MTurk: publish, sync, pay and expire. No transaction stays open during a call."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from lxml import etree
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.errors import Conflict, Unavailable
from app.services import Services
from app.studies import assignments, batches
from app.studies.design import HitTerms
from app.studies.mturk_client import MTurk, estimate_cost
from app.studies.tables import Assignment, Batch, Study, Task, Worker


def cost_to_publish(study: Study) -> Decimal:
    unpublished = [
        t for batch in study.batches if not batch.closed for t in batch.tasks if not t.hit_id
    ]
    return estimate_cost(study.design.mturk, len(unpublished), study.design.workers_per_task)


def _receipt_in(answer: str) -> str | None:
    if not answer.strip():
        return None
    root = etree.fromstring(
        answer.encode(), etree.XMLParser(resolve_entities=False, no_network=True)
    )
    fields = {
        a.findtext("{*}QuestionIdentifier"): a.findtext("{*}FreeText")
        for a in root.iter("{*}Answer")
    }
    return fields.get("receipt")


class MTurkStudy:
    def __init__(
        self, services: Services, study_id: int, connect: Callable[[HitTerms], MTurk] = MTurk
    ) -> None:
        self._services, self._database, self._study_id = services, services.database, study_id
        with self._database.begin() as session:
            self._design = batches.find_study(session, study_id).design
        if self._design.platform != "mturk":
            raise Conflict("This study is not on MTurk.")
        self._mturk = connect(self._design.mturk)

    def publish(self, agreed_cost: Decimal | None) -> int:
        """Make a HIT for each task of the open batch that has none. Returns how many."""
        with self._database.begin() as session:
            study = batches.find_study(session, self._study_id)
            tasks = [task.id for task in batches.open_batch(study).tasks if not task.hit_id]
            cost = cost_to_publish(study)
        if tasks and not self._design.mturk.sandbox and agreed_cost != cost:
            raise Conflict(f"This spends real money: about ${cost}. Agree to that cost to publish.")
        for task_id in tasks:
            url = f"{self._services.settings.base_url}/tasks/{task_id}"
            hit_id = self._mturk.create_hit(url, self._design.workers_per_task, task_id)
            with self._database.begin() as session:
                session.execute(update(Task).filter_by(id=task_id).values(hit_id=hit_id))
        return len(tasks)

    def _hits(self) -> list[str]:
        query = (
            select(Task.hit_id)
            .join(Batch)
            .filter_by(study_id=self._study_id)
            .order_by(Batch.id, Task.number)
        )
        with self._database.begin() as session:
            return list(filter(None, session.scalars(query)))

    def sync(self) -> tuple[int, list[str]]:
        """Confirm the work that MTurk lists. Returns how much, and what could not be matched."""
        confirmed, problems = 0, []
        for hit_id in self._hits():
            try:
                for listed in self._mturk.assignments(hit_id):
                    with self._database.begin() as session:
                        problem = self._confirm(session, hit_id, listed)
                    confirmed += not problem
                    problems += (
                        [f"Assignment {listed.get('AssignmentId')}: {problem}"] if problem else []
                    )
            except Unavailable as error:
                problems.append(f"HIT {hit_id}: {error}")
        return confirmed, problems

    @staticmethod
    def _confirm(session: Session, hit_id: str, listed: dict[str, Any]) -> str | None:
        ours = session.scalar(
            select(Assignment)
            .join(Task)
            .join(Worker)
            .where(Task.hit_id == hit_id, Worker.platform_id == listed.get("WorkerId"))
            .where(
                Assignment.visit == listed.get("AssignmentId"), Assignment.submitted_at.is_not(None)
            )
        )
        if not ours:
            return "no submitted work of ours matches it. Review it on MTurk."
        ours.platform_status = listed.get("AssignmentStatus", "")
        try:
            if _receipt_in(listed.get("Answer", "")) not in (None, assignments.receipt(ours)):
                return "its receipt is not the one that we gave. Review it."
        except etree.XMLSyntaxError:
            return "its answer is not XML. Review it."
        assignments.confirm(session, ours)
        return None

    def pay(self, assignment_id: int, rejection: str | None = None) -> None:
        """Approve a submission, or reject it with a reason for the worker."""
        with self._database.begin() as session:
            assignment = assignments.find_submission(session, assignment_id)
            if (
                assignment.worker.study_id != self._study_id
                or assignment.platform_status != "Submitted"
            ):
                raise Conflict("MTurk does not list this as waiting for a decision. Sync first.")
        if rejection is None:
            self._mturk.approve(assignment.visit)
        else:
            self._mturk.reject(assignment.visit, rejection)
        status = "Approved" if rejection is None else "Rejected"
        with self._database.begin() as session:
            session.execute(
                update(Assignment).filter_by(id=assignment_id).values(platform_status=status)
            )

    def expire(self) -> int:
        hits = self._hits()
        for hit_id in hits:
            self._mturk.expire(hit_id)
        return len(hits)
