"""Real processes, killed for real. `--kills 10` makes twenty kills on each database."""

import errno
import random
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from sqlalchemy import select, update

from app.benchmarks.cluster import temporary_cluster
from app.benchmarks.postgres import temporary_postgres
from app.benchmarks.retraining import fill_log
from app.database import utcnow
from app.jobs import lifecycle
from app.jobs.tables import Job
from app.learning import iteration
from app.learning.tables import RankerVersion
from app.services import Services
from tests.deployment.ledger import Ledger
from tests.support import Actor, count, eventually, get_job, sensible


@pytest.fixture
def small_disk():
    """Not under tmp_path, which the PostgreSQL server's account may not enter."""
    with TemporaryDirectory(prefix="plainer-disk-") as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True).returncode:
            pytest.skip("Mounting a small disk to fill needs root")
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", folder], check=True)


@contextmanager
def filled(disk):
    ballast = disk / "ballast"
    with ballast.open("wb", buffering=0) as stream, pytest.raises(OSError) as full:
        while True:
            stream.write(bytes(1 << 20))
    assert full.value.errno == errno.ENOSPC
    yield
    ballast.unlink()


def open_ledger(cluster, web):
    web.wait_until_ready()
    return Ledger(Actor(web.client, cluster.admin_token))


def running_job(services):
    job = iteration.start(services, "test")  # or the one that was cut off
    eventually(lambda: get_job(services, job.id).status != "queued")
    return job if get_job(services, job.id).status == "running" else running_job(services)


def all_jobs(services):
    with services.database.begin() as session:
        return session.scalars(select(Job)).all()


def test_killing_the_processes_loses_nothing_and_repeats_nothing(cluster, pytestconfig):
    web, worker, chance = cluster.web(), cluster.run("worker"), random.Random(0)
    with closing(Services(cluster.settings)) as services:
        fill_log(services, 2000, sensible)
        with open_ledger(cluster, web).busy() as ledger:
            for _ in range(pytestconfig.getoption("kills")):
                ledger.wait_for_more()
                running_job(services)
                time.sleep(chance.uniform(0, 0.2))
                for process in (worker, web):
                    process.kill()
                # Instead of waiting a minute for the lease to end.
                with services.database.begin() as session:
                    session.execute(update(Job).values(heartbeat=utcnow() - lifecycle.LEASE))
                lifecycle.sweep(services.database, utcnow())
                for process in (worker, web):
                    process.start()
        ledger.check_all_is_stored_once()
        assert ledger.lost_connections
        eventually(lambda: not any(job.active_key for job in all_jobs(services)), 300)
        jobs = all_jobs(services)
        assert max(job.attempt for job in jobs) > 1
        assert all("cut off" in job.reason for job in jobs if job.status == "failed")
        assert count(services, RankerVersion) == sum("model" in job.result for job in jobs)

        # A stop is no crash: the job goes back at once, with no lease to wait for.
        job = running_job(services)
        assert worker.stop() == 0
        assert get_job(services, job.id).status != "running"


def test_a_full_disk_and_a_database_restart_lose_nothing(database_url, small_disk, engine):
    with ExitStack() as stack:
        server = database_url and stack.enter_context(temporary_postgres(small_disk))
        chosen = {"data_dir": small_disk / "data", "database_url": server and server.new_database()}
        cluster = stack.enter_context(temporary_cluster(**chosen))
        web, worker = cluster.web(), cluster.run("worker")
        with open_ledger(cluster, web).busy() as ledger:

            def wait_for_refusals():
                before = ledger.refusals
                ledger.wait_until(lambda: ledger.refusals > before + 5)
                assert web.answers("/healthz")

            ledger.wait_for_more()
            if server:
                server.crash()
                wait_for_refusals()
                assert not web.answers("/readyz")
                server.start()
                ledger.wait_for_more()
            with filled(small_disk):
                wait_for_refusals()
            if server:  # it stops by itself if its log cannot grow, and is then started again
                server.crash()
                server.start()
        ledger.check_all_is_stored_once()
        assert (ledger.lost_connections, worker.child.poll()) == (0, None)
        path = f"/admin/iterations/{ledger.admin.call('POST', '/admin/iterations')['id']}"
        eventually(lambda: ledger.admin.call("GET", path)["status"] == "skipped")
