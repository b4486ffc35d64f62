"""Files that a process keeps in the data folder while it runs."""

import json
import os
import shutil
from pathlib import Path

from mirwatch.settings import Settings


def own(settings: Settings, folder: str, name: str) -> Path:
    """A path of this process's own. Those that killed processes left beside it are removed."""
    parent = settings.folder("run", folder)
    for path in parent.iterdir():
        pid = path.stem.rpartition("-")[2]
        if pid.isdecimal() and (int(pid) == os.getpid() or not _is_running(int(pid))):
            remove(path)
    return parent / f"{name}-{os.getpid()}"


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def list_target(settings: Settings, service: str, host: str, port: int) -> Path:
    """Name this process's metrics in run/targets, for Prometheus's file discovery."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    file = own(settings, "targets", service).with_suffix(".json")
    file.write_text(json.dumps([{"targets": [address], "labels": {"service": service}}]))
    return file


def _is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True
