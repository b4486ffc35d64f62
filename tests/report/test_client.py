"""The Python client, against a server on loopback."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from mirwatch import Client
from mirwatch.api import catalog
from mirwatch.api.queries.report import Report
from mirwatch.api.queries.search import Search
from mirwatch.client import ServerError
from mirwatch.errors import BadInputError, UnavailableError

ROOT = Path(__file__).parents[2]
SAMPLE = """
from mirwatch import Client

client = Client()
papers: int = client.report(["miR-21"], disease="glioma")["rows"][0]["papers"]
client.search("glioma", method="guess")
client.search("glioma")["rows"][0]["no_such_column"]
client.evidence(year=2020)
"""


@pytest.mark.parametrize("name", catalog.NAMES)
def test_every_query_has_its_method(name):
    assert getattr(Client, name).__doc__ == catalog.find(name).params.__doc__


def test_a_type_checker_knows_parameters_and_rows(tmp_path):
    options = ["--config-file=", "--follow-imports=silent", f"--cache-dir={tmp_path}"]
    found = subprocess.run(
        [sys.executable, "-m", "mypy", *options, "-c", SAMPLE],
        env=os.environ | {"MYPYPATH": str(ROOT / "shared")},
        capture_output=True,
        text=True,
    )

    faulty = [line.split(":")[1] for line in found.stdout.splitlines() if ": error:" in line]
    assert faulty == ["6", "7", "8"]


def test_rows_and_columns_go_to_and_from_pandas(client, small):
    frame = pd.DataFrame(client.associations("glioma")["rows"])

    assert frame.to_dict("records") == small.rows("associations", disease="glioma")
    assert frame["papers"].dtype == "int64"
    assert client.resolve(frame["mirna"])["total"] == len(frame)


def test_a_heavy_query_runs_as_a_job(client, small, worker):
    before = client.status()["jobs"].get("done", 0)

    assert client.report(["miR-21"]) == small.ask("report", mirna=["miR-21"])
    assert client.status()["jobs"]["done"] > before


def test_a_job_can_be_waited_for_a_while_and_cancelled(client):
    job_id = client.submit(Search("glioma"))

    with pytest.raises(TimeoutError, match="still queued"):
        client.wait(job_id, timeout=0.05)
    assert client.cancel(job_id)["state"] == client.job(job_id)["state"] == "cancelled"
    with pytest.raises(ServerError, match="cancelled"):
        client.wait(job_id)


def test_a_refusal_and_a_failed_job_raise_the_same_error(client, worker):
    for ask in (client.associations, lambda name: client.ask(Report(["miR-21"], disease=name))):
        with pytest.raises(ServerError, match="Glioma") as raised:
            ask("gliomma")
        assert raised.value.code == "unknown_name"


def test_an_export_takes_its_format_from_the_path(client, worker, tmp_path):
    client.export("evidence", tmp_path / "papers.RIS", mirna="miR-21")
    client.export("report", tmp_path / "list.html", mirna=pd.Series(["miR-21"]))

    assert (tmp_path / "papers.RIS").read_text().count("TY  - JOUR") == 5
    assert "Established" in (tmp_path / "list.html").read_text()
    with pytest.raises(BadInputError, match="cannot be saved"):
        client.export("search", tmp_path / "found.ris", q="glioma")


def test_an_address_where_no_server_is_says_so():
    with Client("http://127.0.0.1:9") as client, pytest.raises(UnavailableError, match=":9"):
        client.status()
