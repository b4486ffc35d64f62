"""Workers that hang, or are stopped, as real processes."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from mirwatch import watchdog
from mirwatch.messages import Task
from mirwatch.store import manifests, papers
from tests.support.library import paper
from tests.support.processes import environment, with_leases_of

STOPS_ITSELF_MID_BUILD = """
import os, signal
from mirwatch.runtime import runtime
from mirwatch_modeling import publishing
build = publishing.build
publishing.build = lambda *given: (os.kill(os.getpid(), signal.SIGSTOP), build(*given))[1]
publishing.refresh(runtime())
"""


def run_stuck(library, service, **settings):
    command = [sys.executable, Path(__file__).with_name("stuck_worker.py"), service]
    env = environment(library.runtime.settings.home, **settings, **with_leases_of(1))
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)


def test_a_job_that_never_reports_is_failed_and_its_worker_ends(library):
    web = library.web()
    job = web.post("/api/v1/jobs", json={"query": "search", "params": {"q": "glioma"}})

    worker = run_stuck(library, "query", job_seconds=0.1)

    assert worker.returncode == watchdog.EXIT_CODE
    assert web.get(job.location).json["error"]["code"] == "timeout"


def test_a_paper_that_hangs_the_tagger_ends_its_worker_and_is_named(library):
    papers.save(library.db, [paper(17, "miR-21")], papers.Arrival.POLL)
    library.runtime.broker.wake(Task.TAG)

    worker = run_stuck(library, "tagging")

    assert worker.returncode == watchdog.EXIT_CODE
    assert "PMID 17" in worker.stderr


def test_a_process_stopped_past_its_lease_does_not_publish(library):
    env = environment(library.runtime.settings.home, **with_leases_of(1))
    command = [sys.executable, "-c", STOPS_ITSELF_MID_BUILD]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as stopped:
        try:
            assert os.WIFSTOPPED(os.waitpid(stopped.pid, os.WUNTRACED)[1])
            published = library.add(paper(1, "miR-21 in glioma.")).model.manifest
        finally:
            stopped.send_signal(signal.SIGCONT)
        assert "has passed to another process" in stopped.communicate()[1]

    with library.db.read() as connection:
        assert manifests.versions(connection) == [published]
