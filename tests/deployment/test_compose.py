"""docker-compose.yml: what it declares, and its very commands run as local processes."""

import os
import re
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from infra import demo_papers
from infra.pubmed_standin import PubMed
from mirwatch.settings import Settings, variable
from mirwatch_cli.services import SERVICES
from mirwatch_ingest.importing import import_files
from tests.support.answers import assert_same_answers
from tests.support.library import TOKEN, Library
from tests.support.processes import Process, Server, eventually, free_port, program, run
from tests.support.servers import Postgres, Redis

ROOT = Path(__file__).parents[2]
SECRETS = {
    "POSTGRES_PASSWORD": "the-database-password",
    "REDIS_PASSWORD": "the-broker-password",
    "GRAFANA_PASSWORD": "the-dashboard-password",
    "MIRWATCH_TOKEN": TOKEN,
}
COPIES = {"tagging": 3, "modeling": 2, "scheduler": 2, "web": 2}


def configure(folder, **values):
    """`docker-compose config`, on the example .env with these values filled in."""
    lines = (ROOT / ".env.example").read_text().splitlines()
    lines = [line for line in lines if line.partition("=")[0] not in values]
    (folder / ".env").write_text("\n".join([*lines, *(f"{k}={v}" for k, v in values.items())]))
    command = [program("docker-compose"), "--env-file", folder / ".env", "config"]
    bare = {"PATH": os.environ["PATH"]}
    return subprocess.run(command, cwd=ROOT, env=bare, capture_output=True, text=True)


def services_of(folder, **values):
    result = configure(folder, **SECRETS | values)
    assert result.returncode == 0, result.stderr
    return yaml.safe_load(result.stdout)["services"]


def ours(services):
    return {name: each for name, each in services.items() if each["image"].startswith("mirwatch")}


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    return services_of(tmp_path_factory.mktemp("compose"))


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(tmp_path, secret):
    result = configure(tmp_path, **{k: v for k, v in SECRETS.items() if k != secret})

    assert result.returncode == 1
    assert secret in result.stderr


def test_only_web_ports_are_published_and_only_on_loopback(services):
    published = {name: each["ports"] for name, each in services.items() if "ports" in each}

    assert published.keys() == {"web", "prometheus", "grafana"}
    assert all(port.startswith("127.0.0.1:") for ports in published.values() for port in ports)


def test_every_service_runs_from_one_image_and_can_be_scaled(services):
    assert ours(services).keys() == {*SERVICES, "scheduler", "web", "migrate"}
    assert {each["image"] for each in ours(services).values()} == {services["migrate"]["image"]}
    assert not any({"container_name", "volumes"} & each.keys() for each in ours(services).values())
    checks = {name: each["healthcheck"].get("test", ["NONE"]) for name, each in services.items()}
    assert [name for name, check in checks.items() if check == ["NONE"]] == ["migrate"]


def test_every_setting_reaches_the_containers(services):
    every = {variable(name) for name in Settings.model_fields.keys() - {"home", "url", "demo"}}

    assert services["web"]["environment"].keys() == every


def test_prometheus_finds_each_service_by_name_and_grafana_its_dashboards(services):
    def on_host(service, inside):
        for source, target, *_ in (volume.split(":") for volume in services[service]["volumes"]):
            if Path(inside).is_relative_to(target):
                return Path(source) / Path(inside).relative_to(target)
        return pytest.fail(f"{inside} is not mounted")

    prometheus = yaml.safe_load(on_host("prometheus", "/etc/prometheus/prometheus.yml").read_text())
    lookups = [x for job in prometheus["scrape_configs"] for x in job.get("dns_sd_configs", ())]
    ports = {name: lookup["port"] for lookup in lookups for name in lookup["names"]}
    assert ports == dict.fromkeys([*SERVICES, "scheduler"], 9100) | {"web": 8420}

    [file] = on_host("grafana", "/etc/grafana/provisioning/dashboards").iterdir()
    [provider] = yaml.safe_load(file.read_text())["providers"]
    assert list(on_host("grafana", provider["options"]["path"]).glob("*.json"))


class Container:
    """A service's command, settings and health check, with only the addresses made local."""

    def __init__(self, service, home, addresses):
        self.home, self.command = home, service["command"]
        moves = addresses | {"0.0.0.0": "127.0.0.1", "8420": free_port(), "9100": free_port()}

        def local(text):
            return re.sub("|".join(map(re.escape, moves)), lambda old: str(moves[old[0]]), text)

        given = service["environment"].items()
        self.settings = {name: local(value) for name, value in given if value is not None}
        self._check = [local(word) for word in service["healthcheck"].get("test", ())]

    def start(self):
        kind = Server if self.command == ["serve"] else Process
        return kind(self.home, *self.command, **self.settings)

    def is_healthy(self):
        assert self._check[:2] == ["CMD", "python"]
        checked = subprocess.run([sys.executable, *self._check[2:]], capture_output=True)
        return checked.returncode == 0


@pytest.fixture
def stack(tmp_path):
    """PubMed, and by service the running processes, which share only PostgreSQL and Redis."""
    with ExitStack() as running:
        pubmed = running.enter_context(PubMed())
        services = services_of(tmp_path, MIRWATCH_EUTILS_URL=pubmed.url, MIRWATCH_POLL_SECONDS=1)
        database = services["postgres"]["environment"]
        postgres = running.enter_context(Postgres(database["POSTGRES_PASSWORD"]))
        postgres.create_database(database["POSTGRES_DB"])
        redis = running.enter_context(Redis(services["redis"]["command"][-1]))
        addresses = {
            "postgres:5432": f"127.0.0.1:{postgres.port}",
            "redis:6379": f"127.0.0.1:{redis.port}",
        }
        containers = {
            (name, copy): Container(service, tmp_path / f"{name}-{copy}", addresses)
            for name, service in ours(services).items()
            for copy in range(COPIES.get(name, 1))
        }
        migration = containers.pop(("migrate", 0))
        migrated = run(migration.home, *migration.command, **migration.settings)
        assert migrated.returncode == 0, migrated.stderr
        assert not containers["tagging", 0].is_healthy()
        assert not containers["web", 0].is_healthy()

        processes = {key: running.enter_context(each.start()) for key, each in containers.items()}
        workers = [each.process for each in processes.values() if not isinstance(each, Server)]
        running.callback(lambda: [each.kill() for each in workers])  # quicker than one by one
        for key, each in processes.items():
            eventually(lambda k=key, p=each.process: p.poll() or containers[k].is_healthy())
            assert each.process.poll() is None, each.output
        yield pubmed, processes


def test_many_machines_give_the_answers_of_one(stack, tmp_path):
    pubmed, processes = stack
    first, second = processes["web", 0], processes["web", 1]
    invented, elsewhere = demo_papers.invent(2200), PubMed()
    for paper in invented[:2100]:  # a batch for each tagging worker
        elsewhere.publish(paper.pmid, paper.title, paper.abstract)
    upload = elsewhere.write_records(tmp_path / "upload.xml")
    eventually(lambda: first.settled()["model"]["complete"])
    watch = first.client.create_watch("Scurvy", disease=["scurvy"])

    uploaded = first.client.import_file(upload)["stored"]
    demo_papers.release(pubmed, invented[2100:], threading.Event(), share_at_once=1).join()
    pubmed.publish(7, "Serum miR-4488 is raised in scurvy.")
    second.settled(papers=uploaded + 101)
    pubmed.retract(7)
    eventually(lambda: second.client.events(watch["id"], kind="retraction")["rows"])

    with Library(tmp_path / "one-machine") as one:
        stored = import_files(one.db, [upload, pubmed.write_records(tmp_path / "all.xml")]).stored
        one.catch_up()
        for server in (first, second):
            server.settled(papers=stored)
            assert_same_answers(server.client, one)
    job = first.client.request("POST", "jobs", {"query": "search", "params": {"q": "serum"}})
    assert second.client.wait(job["id"])["rows"] == first.client.search("serum")["rows"]
    kinds = [event["kind"] for event in first.client.events(watch["id"])["rows"]]
    assert (kinds.count("paper"), kinds.count("retraction")) == (1, 1)
    assert not list(tmp_path.glob("*-[0-9]/*.db"))
    for name, each in processes.items():
        assert each.process.poll() is None, name
        assert not re.search("|".join(["Traceback", *SECRETS.values()]), each.output), name
