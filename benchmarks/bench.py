"""What the rows share. Each part is made when a row first asks for it."""

import os
import shutil
import tempfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from benchmarks import corpus, processes, script
from benchmarks.measuring import timed
from mirwatch.names.disease_table import split
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.runtime import Runtime
from mirwatch.snapshot.model import Model
from mirwatch_cli.catching_up import catch_up

CACHE = Path(tempfile.gettempdir()) / f"mirwatch-bench-{os.getuid()}"


@dataclass
class Bench:
    data: Path
    cache: Path  # of the generated files, which outlive a run
    exits: ExitStack
    size: int = corpus.FULL_SIZE
    built: Path | None = None  # a data folder to copy, in place of a cold build
    _batches: int = field(default=0, init=False)

    def scaled(self, full: int) -> int:
        """An amount that shrinks with the size, for a trial run."""
        return max(1, full * min(self.size, corpus.FULL_SIZE) // corpus.FULL_SIZE)

    def scratch(self) -> Path:
        return Path(self.exits.enter_context(tempfile.TemporaryDirectory(prefix="mirwatch-")))

    def cached(self, name: str, write: Callable[[Path], object]) -> list[Path]:
        """The files that `write` puts in a folder, kept until the code that makes them changes."""
        folder = self.cache / f"{name}-{zlib.crc32(Path(corpus.__file__).read_bytes()):x}"
        if not folder.exists():
            self.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
            unfinished = Path(tempfile.mkdtemp(dir=self.cache))
            write(unfinished)
            unfinished.rename(folder)
        return sorted(folder.iterdir())

    @cached_property
    def literature(self) -> corpus.Literature:
        return corpus.Literature(self.data)

    @cached_property
    def files(self) -> list[Path]:
        """The full-size corpus. Its literature is a new one, so that the seed alone decides it."""
        return self.cached(
            f"papers-{self.size}", lambda to: corpus.Literature(self.data).write(to, self.size)
        )

    @cached_property
    def general_files(self) -> list[Path]:
        records = self.scaled(corpus.FILE_RECORDS)
        return self.cached(
            f"general-{records}", lambda to: corpus.write_general(self.data, to, records)
        )

    def new_papers(self, papers: int = 100) -> Path:
        """A file of papers that no earlier call gave."""
        start = self.size + self._batches
        self._batches += papers
        path = self.scratch() / "new.xml.gz"
        corpus.write_records(path, self.literature.records(range(start, start + papers), self.size))
        return path

    @cached_property
    def cold_build(self) -> tuple[float, Path]:
        """The seconds that it took, and its data folder."""
        home, files = self.scratch(), self.files
        return timed(lambda: processes.run_import(home, files))[0], home

    @cached_property
    def runtime(self) -> Runtime:
        """Of a data folder at full size, to which rows may add a few papers."""
        if not self.built:
            return self.runtime_at(self.cold_build[1])
        runtime = self.runtime_at(shutil.copytree(self.built, self.scratch() / "home"))
        catch_up(runtime)
        return runtime

    def runtime_at(self, home: Path, **settings: str) -> Runtime:
        runtime = processes.runtime_at(home, **settings)
        self.exits.callback(runtime.db.close)
        return runtime

    @property
    def model(self) -> Model:
        return model_of(self.runtime)

    @cached_property
    def stack(self) -> processes.Stack:
        return self.exits.enter_context(processes.stack(self.runtime.settings.home))

    @cached_property
    def script(self) -> script.Built:
        vocabulary = DiseaseVocabulary.bundled()
        rows = [vocabulary.descriptors[mesh_id] for mesh_id in vocabulary.names]
        names = {name: row.id for row in rows for name in (row.name, *split(row.terms))}
        return script.build(self.files, names)


def model_of(runtime: Runtime) -> Model:
    model = runtime.archive.current()
    assert model is not None
    return model
