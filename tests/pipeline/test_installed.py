"""The built distribution works away from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from infra.pubmed_standin import PubMed
from tests.support.processes import Server, run


def test_the_wheel_imports_and_serves_on_its_own(tmp_path, monkeypatch):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[2], check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(site))
    pubmed = PubMed()
    pubmed.publish(1, "miR-21 is raised in glioma.")

    where = [sys.executable, "-c", "import mirwatch_query; print(mirwatch_query.__file__)"]
    assert subprocess.check_output(where, text=True).startswith(f"{site}{os.sep}")
    assert not {"services", "shared", "infra", "tests"} & {each.name for each in site.iterdir()}
    imported = run(tmp_path / "home", "import", pubmed.write_records(tmp_path / "papers.xml"))
    assert imported.returncode == 0, imported.stderr
    with Server(tmp_path / "home", "up", "--no-poll") as server:
        assert server.client.associations("glioma")["rows"][0]["mirna"] == "miR-21"
