"""`mirwatch import`: into the data on this machine, or by upload to a server."""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import msgspec
from rich.console import Console
from rich.progress import Progress, TaskID

from mirwatch.errors import BadInputError, MirwatchError
from mirwatch_cli.target import local, remote

if TYPE_CHECKING:
    from mirwatch.client import Client

Summary: TypeAlias = dict[str, Any]
Bars: TypeAlias = Callable[[str, int, int], None]  # takes a stage, what is done, and of how much

STANDARD_INPUT = Path("-")


def import_anywhere(files: Sequence[Path]) -> Summary:
    if STANDARD_INPUT in files and len(files) > 1:
        raise BadInputError("Import standard input (-) by itself.")
    with _bars() as bars:
        client = remote()
        return _upload(client, files, bars) if client else _import_here(files, bars)


@contextmanager
def _bars() -> Iterator[Bars]:
    console = Console(stderr=True)
    stages: dict[str, TaskID] = {}
    with Progress(console=console, disable=not console.is_terminal) as progress:

        def show(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = progress.add_task(stage)
            progress.update(stages[stage], completed=done, total=total or None)

        yield show


def _import_here(files: Sequence[Path], bars: Bars) -> Summary:
    from mirwatch_cli.catching_up import catch_up
    from mirwatch_cli.taggers import taggers
    from mirwatch_ingest import importing
    from mirwatch_ingest.pubmed.client import Client as PubMed

    runtime = local("cli")
    hooks: dict[str, Any] = {
        "fetch": lambda pmids: PubMed(runtime.settings, runtime.db).fetch(pmids),
        "progress": lambda done, total: bars("Reading", done, total),
    }
    with taggers(runtime.db) as keep_up:
        hooks["on_stored"] = keep_up
        try:
            if STANDARD_INPUT in files:
                summary = importing.import_stream(runtime.db, sys.stdin.buffer, "Input", **hooks)
            else:
                summary = importing.import_files(runtime.db, files, **hooks)
        except MirwatchError:
            catch_up(runtime, bars)  # the whole records before the fault are stored
            raise
        catch_up(runtime, bars)
    return msgspec.structs.asdict(summary)


def _upload(client: "Client", files: Sequence[Path], bars: Bars) -> Summary:
    if folders := [file for file in files if file.is_dir()]:
        raise BadInputError(
            f"{folders[0]} is a folder. Name its files, or import it on the server."
        )
    total: Summary = {}
    for done, file in enumerate(files):
        bars("Uploading", done, len(files))
        with _on_disk(file) as path:
            counts = client.import_file(path)
        total = {name: total[name] + value if total else value for name, value in counts.items()}
    bars("Uploading", len(files), len(files))
    while (status := client.status())["pending"]:
        if status["pubmed"]["backfilling"]:
            break  # something will be pending for hours
        time.sleep(0.2)
    return total


@contextmanager
def _on_disk(file: Path) -> Iterator[Path]:
    if file != STANDARD_INPUT:
        yield file
        return
    with tempfile.NamedTemporaryFile(prefix="input-") as copy:
        shutil.copyfileobj(sys.stdin.buffer, copy)
        copy.flush()
        yield Path(copy.name)
