"""The alert rules and the dashboard, against promtool and a real Prometheus."""

import json
import re
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import psutil
import pytest
import yaml

from infra.pubmed_standin import PubMed
from mirwatch.store import papers
from mirwatch_cli.services import SERVICES
from mirwatch_modeling.publishing import refresh
from mirwatch_tagging.backlog import tag_batch
from tests.support.library import SIGNED, TOKEN, paper
from tests.support.processes import Server, eventually, free_port, program
from tests.support.servers import PASSWORD, Redis

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "infra" / "prometheus"
CONFIG = yaml.safe_load((FOLDER / "prometheus.yml").read_text())
RULES = yaml.safe_load((FOLDER / "rules.yml").read_text())["groups"][0]["rules"]
DASHBOARD = json.loads((ROOT / "infra/grafana/dashboards/mirwatch.json").read_text())
NCBI_KEY, SMTP_PASSWORD = "a-key-for-tests", "a-mail-password-for-tests"


@pytest.mark.parametrize("command", ["check config prometheus.yml", "test rules rules.test.yml"])
def test_promtool_is_content(command):
    arguments = [program("promtool"), *command.split()]
    result = subprocess.run(arguments, cwd=FOLDER, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("alert", [rule["alert"] for rule in RULES])
def test_each_alert_is_tested_and_has_advice(alert):
    assert f"alertname: {alert}\n" in (FOLDER / "rules.test.yml").read_text()
    assert f"| `{alert}` |" in (ROOT / "docs" / "operations.md").read_text()


def test_prometheus_looks_for_every_service():
    sought = {
        name for each in CONFIG["scrape_configs"][0]["dns_sd_configs"] for name in each["names"]
    }
    assert sought == {*SERVICES, "scheduler", "web"}


def test_the_gauges_follow_a_paper_through_the_stages(library):
    def waiting():
        found = re.findall(r'mirwatch_backlog\{stage="(\w+)"\} (.+)', web.get("/metrics").text)
        return {stage: float(size) for stage, size in found if float(size)}

    web = library.web()
    assert "mirwatch_poll_age_seconds +Inf" in web.get("/metrics").text
    web.post("/api/v1/watches", json={"name": "A", "mirna": ["miR-21"]}, headers=SIGNED)
    papers.save(library.db, [paper(1, "miR-21 in glioma.")], papers.Arrival.POLL)
    assert waiting() == {"tagging": 1}
    tag_batch(library.runtime)
    assert waiting() == {"modeling": 1}
    refresh(library.runtime)
    web.post("/api/v1/jobs", json={"query": "search", "params": {"q": "glioma"}})
    assert waiting() == {"alerts": 1, "quick_jobs": 1}


@contextmanager
def prometheus(folder, home):
    """Gives a function that evaluates an expression. Targets come from files, not from DNS."""
    job = {
        "job_name": CONFIG["scrape_configs"][0]["job_name"],
        "authorization": {"credentials": TOKEN},
        "file_sd_configs": [{"files": [f"{home}/run/targets/*.json"]}],
    }
    often = {"scrape_interval": "500ms", "evaluation_interval": "500ms"}
    config = {"global": often, "rule_files": [str(FOLDER / "rules.yml")], "scrape_configs": [job]}
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    address = f"127.0.0.1:{free_port()}"
    options = ["--config.file=prometheus.yml", "--storage.tsdb.path=tsdb", "--log.level=error"]

    def evaluate(expression):
        try:
            reply = httpx.post(f"http://{address}/api/v1/query", data={"query": expression})
        except httpx.ConnectError:
            return []
        assert reply.status_code in (200, 503), reply.text
        return reply.json()["data"]["result"] if reply.is_success else []

    command = [program("prometheus"), *options, f"--web.listen-address={address}"]
    with subprocess.Popen(command, cwd=folder) as process:
        try:
            yield evaluate
        finally:
            process.kill()


def test_prometheus_scrapes_a_private_stack_whose_logs_keep_its_secrets(tmp_path):
    with ExitStack() as held:
        pubmed, redis = held.enter_context(PubMed()), held.enter_context(Redis())
        settings = {"eutils_url": pubmed.url, "poll_seconds": 1, "redis_url": redis.url}
        settings |= {"private": 1, "log_format": "json", "log_level": "debug"}
        settings |= {"NCBI_API_KEY": NCBI_KEY, "smtp_password": SMTP_PASSWORD}
        server = held.enter_context(Server(tmp_path / "home", **settings))
        evaluate = held.enter_context(prometheus(tmp_path, server.home))
        eventually(lambda: len(evaluate("up == 1")) == len(SERVICES) + 2)

        for name in {name for rule in RULES for name in re.findall(r"mirwatch_\w+", rule["expr"])}:
            eventually(lambda name=name: evaluate(name), 20)

        pubmed.publish(1, "miR-21 in glioma.")
        server.settled(papers=1)
        for panel in DASHBOARD["panels"]:
            for target in panel["targets"]:
                expression = target["expr"].replace("$__rate_interval", "1m")
                eventually(lambda each=expression: any(map(is_number, evaluate(each))), 20)
        assert not evaluate('ALERTS{alertname="ServiceDown"}')

        replace_a_web_worker(server)
        redis.restart()
        httpx.get(f"{server.url}/signin?token={TOKEN}")
        pubmed.publish(2, "miR-21 in asthma.")
        server.settled(papers=2)
        exposed = server.output + json.dumps(evaluate('{job="mirwatch"}'))
        [counters] = (server.home / "run" / "counters").iterdir()
        assert {file.stem.rpartition("_")[2] for file in counters.iterdir()} == {"0", "1", "main"}

    assert not [each for each in (TOKEN, PASSWORD, NCBI_KEY, SMTP_PASSWORD) if each in exposed]
    assert "Traceback" not in exposed
    lines = [json.loads(line) for line in server.output.splitlines() if line.startswith("{")]
    said = {line["event"]: line for line in lines}
    assert said["batch tagged"].keys() >= {"service", "task", "batch"}
    assert said["model published"].keys() >= {"service", "task", "model"}


def is_number(series):
    return series["value"][1] != "NaN"


def replace_a_web_worker(server):
    children = psutil.Process(server.process.pid).children()
    master = next(each for each in children if "serve" in each.cmdline())
    victim = master.children()[0]
    victim.kill()
    eventually(lambda: len(set(master.children()) - {victim}) == 2)
