"""Schemathesis against every route, on an install that has something in every table."""

import subprocess
import sys

import boto3

from tests.app.storage.office import furnish
from tests.app.studies.crowd import Worker
from tests.support import ADMIN_TOKEN, Actor

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance"
)


def test_no_request_gets_a_5xx_or_a_reply_outside_the_schema(
    client, services, settings, admin, url, tmp_path, monkeypatch, pytestconfig
):
    # Nothing may leave this process, and the study whose id is used is not on MTurk.
    monkeypatch.delattr(boto3, "client")
    settings.task_requests_per_minute = 100_000
    furnish(client, services)
    study = admin.call("GET", "/admin/studies/1")
    worker = Worker(client, study["tasks"][0]).start()
    document = admin.call("POST", "/documents/upload?name=a.md", content=b"Utilize it.")
    known = {
        "study_id": 1,
        "task_id": study["tasks"][0]["id"],
        "document_id": document["id"],
        "list_id": Actor(client, ADMIN_TOKEN).suggest("We obtain it.", "obtain")["id"],
    }
    ids = ", ".join(f'"path.{name}" = {value!r}' for name, value in known.items())
    (tmp_path / "schemathesis.toml").write_text(
        f"""
        headers = {{ Authorization = "Bearer {ADMIN_TOKEN}" }}
        parameters = {{ {ids} }}

        [[operations]]
        include-path-regex = "^/api/v1/tasks/"
        headers = {{ Authorization = "Bearer {worker.token}" }}

        # As the admin, these would delete the document that the other routes need.
        [[operations]]
        include-name = ["DELETE /api/v1/me/data", "DELETE /api/v1/documents/{{document_id}}"]
        headers = {{ Authorization = "Bearer {admin.add_writer("spare").token}" }}
        """
    )
    (tmp_path / "openapi.json").write_bytes(client.get("/openapi.json").content)
    examples = pytestconfig.getoption("examples")
    phases = "fuzzing" if examples < 20 else "coverage,fuzzing,stateful"
    options = f"--checks {CHECKS} --phases {phases} --max-examples {examples} --seed 0"
    command = [sys.executable, "-m", "schemathesis.cli", "run", "openapi.json", "--url", url]
    quiet = (
        "--suppress-health-check all --warnings off --no-color --no-shrink --request-timeout 120"
    )
    run = subprocess.run(
        [*command, *options.split(), *quiet.split()], cwd=tmp_path, capture_output=True, text=True
    )
    print(run.stdout, run.stderr)
    assert run.returncode == 0
