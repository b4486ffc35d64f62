"""`mirwatch up`, as the person at its terminal meets it."""

import json
import re
import signal
import socket
import stat
import subprocess
import sys
from pathlib import Path

import httpx
import psutil

from mirwatch import Client
from tests.support.processes import Server, eventually, program, run


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def child(server, word):
    children = psutil.Process(server.process.pid).children()
    return next((c for c in children if not is_gone(c) and word in " ".join(c.cmdline())), None)


def test_a_first_start_is_safe_and_says_what_is_wrong_with_pubmed(tmp_path):
    program("redis-server")
    with Server(tmp_path, token="") as server:
        token = tmp_path / "token"
        assert stat.S_IMODE(token.stat().st_mode) == 0o600
        assert f"{server.url}/signin?token={token.read_text()}" in server.output

        problem = eventually(lambda: server.client.status()["pubmed"]["problem"])
        eventually(lambda: f"\n{problem}\n" in server.output)
        assert "cannot be reached" in httpx.get(server.url).text

        targets = tmp_path / "run" / "targets"
        for service in ("ingest", "tagging", "modeling", "query", "scheduler"):
            [file] = eventually(lambda name=service: list(targets.glob(f"{name}-*")))
            address = json.loads(file.read_text())[0]["targets"][0]
            assert "mirwatch_task_seconds" in httpx.get(f"http://{address}/metrics").text

        family = psutil.Process(server.process.pid).children(recursive=True)
        sockets = [each for process in family for each in process.net_connections("inet")]
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
        assert not child(server, "redis-server").net_connections("inet")

        second = run(tmp_path, "up", "--no-poll", "--port", 0)
        assert second.returncode == 1
        assert "already running" in second.stderr

        assert server.stop() == 0
        eventually(lambda: all(map(is_gone, family)), 5)


def test_crashed_processes_come_back_and_a_killed_launcher_leaves_nothing(tmp_path):
    program("redis-server")
    with Server(tmp_path, "up", "--no-poll") as server:
        server.settled()
        for word in ("redis-server", "worker query", "serve --fd"):
            child(server, word).kill()

        def submit():
            return server.client.request(
                "POST", "jobs", {"query": "tag", "params": {"texts": "let-7a"}}
            )

        job_id = eventually(submit)["id"]  # perhaps by an orphaned worker, which then leaves
        assert eventually(lambda: server.client.wait(job_id))["rows"][0]["id"] == "let-7a"
        eventually(lambda: child(server, "serve --fd"))
        family = psutil.Process(server.process.pid).children(recursive=True)
        server.stop(signal.SIGKILL)
        eventually(lambda: all(map(is_gone, family)), 5)

    with Server(tmp_path, "up", "--no-poll") as again:
        assert again.settled()["papers"] == 0


def test_a_port_that_is_taken_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run(tmp_path, "up", "--no-poll", "--port", port)

    assert result.returncode == 1
    assert f"port {port}" in result.stderr


def test_the_demo_grows_and_says_that_its_papers_are_invented(tmp_path):
    command = [sys.executable, "-m", "infra.demo", "--port", "0", "--seconds", "8"]
    log = tmp_path / "log"
    with log.open("w") as file:
        demo = subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=file, stderr=file)
    try:
        url = eventually(lambda: re.search(r"mirwatch is at (\S+)", log.read_text()))[1]
        with Client(url) as client:
            eventually(lambda: (client.status()["model"] or {}).get("papers", 0) > 450)
        assert "invented" in httpx.get(url).text
    finally:
        demo.send_signal(signal.SIGINT)
        assert demo.wait(20) == 0
