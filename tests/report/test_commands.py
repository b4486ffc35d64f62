"""The manual's commands and code, and the command line's handling of files."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import networkx as nx
import openpyxl
import pytest
from click.testing import CliRunner

from mirwatch_cli.main import cli
from tests.report.test_report import TABLE
from tests.support.processes import environment

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.S))


def follow(page, folder, home):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["sh", "-e", "-c", blocks(page, "sh")],
        cwd=folder,
        env=environment(home, PATH=path),
        capture_output=True,
        text=True,
        check=True,
    )


def test_the_walk_through_works_with_nothing_running(small, tmp_path):
    done = follow("list-report.md", tmp_path, small.runtime.settings.home)

    assert re.search(r"hsa-miR-21-5p +miR-21 .* established .* agrees", done.stdout)
    assert "fold changes from “log2FoldChange” (log2)" in done.stderr
    assert "from “pvalue”, cut off at 0.001" in (tmp_path / "report.html").read_text()
    header, *rows = openpyxl.load_workbook(tmp_path / "report.xlsx")["miRNAs"].values
    assert [row[header.index("selected")] for row in rows] == [True, True, False, False]
    named = json.loads((tmp_path / "names.json").read_text())["rows"]
    assert [row["mirna"] for row in named] == ["miR-21", "miR-155", "miR-122"]


def test_the_manuals_exports_work_with_nothing_running(small, tmp_path):
    follow("exports.md", tmp_path, small.runtime.settings.home)

    assert (tmp_path / "papers.ris").read_text().count("TY  - JOUR") == 5
    assert openpyxl.load_workbook(tmp_path / "glioma.xlsx")["associations"]["A2"].value == "miR-21"
    assert set(nx.read_graphml(tmp_path / "glioma.graphml")) == {"Glioma", "miR-21", "miR-155"}


def test_the_clients_manual_works(url, worker, tmp_path, monkeypatch):
    monkeypatch.setenv("MIRWATCH_URL", url)
    monkeypatch.chdir(tmp_path)
    made = {}

    exec(blocks("client.md", "python"), made)

    made["client"].close()
    assert list(made["report"]["papers"]) == list(made["pairs"]["papers"]) == [4, 1]
    assert sum(cluster["size"] for cluster in made["clusters"]) == 3


@pytest.fixture
def remote(url, worker, tmp_path, monkeypatch):
    """Runs a command against the server, in a folder that holds results.csv."""
    monkeypatch.chdir(tmp_path)
    Path("results.csv").write_text(TABLE)
    settings = {"MIRWATCH_URL": url, "MIRWATCH_HOME": str(tmp_path / "home")}
    return lambda line, **more: CliRunner().invoke(cli, line, env=settings, **more)


def test_a_file_is_reported_on_by_a_remote_server(remote, small):
    piped = remote("report - --disease glioma --format json", input=TABLE)
    saved = remote("report results.csv --output report.xlsx")

    assert json.loads(piped.stdout) == small.ask("report", table=TABLE, disease="glioma")
    assert (saved.exit_code, openpyxl.load_workbook("report.xlsx")["miRNAs"].max_row) == (0, 7)
    assert not list(Path().rglob("*.db"))


def test_an_export_comes_from_a_remote_server(remote):
    assert remote("evidence miR-21 --format nbib").stdout.count("PMID- ") == 5
    assert remote("evidence miR-21 --limit 2 --output papers.tsv").exit_code == 0
    assert len(Path("papers.tsv").read_text().splitlines()) == 1 + 2


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("report", "Give miRNA names, or a file"),
        ("report resluts.xlsx", "There is no file resluts.xlsx"),
        ("report results.csv miR-21", "not both"),
        ("report results.csv --output results.csv", "would overwrite"),
        ("report results.csv --output report.pdf", "csv, tsv, xlsx, html"),
        ("report results.csv --p-column padj", '--p-column as one of: "miRNA", "logFC", "FDR"'),
    ],
)
def test_a_mistake_is_named_and_harms_no_file(remote, line, words):
    result = remote(line)

    assert result.exit_code
    assert words in result.stderr
    assert Path("results.csv").read_text() == TABLE
