"""Time every query, page, export, job, command and client call, and print the slowest.

python -m benchmarks.width DATA [PART]...

Each part starts on a newly opened model. What the warming leaves undone falls to the first request
that needs it.
"""

import os
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import click
from flask.testing import FlaskClient
from threadpoolctl import threadpool_limits

from benchmarks import processes, width_cases
from benchmarks.bench import CACHE, Bench, model_of
from benchmarks.measuring import Figure, agree, duration, timed
from benchmarks.width_cases import Inputs, worded
from mirwatch import logs
from mirwatch.api import catalog, formats
from mirwatch.runtime import Runtime
from mirwatch.settings import Settings
from mirwatch.store import backlog
from mirwatch_cli.catching_up import catch_up
from mirwatch_query import warming
from mirwatch_query.web.app import create_app, warm_pages
from mirwatch_query.web.preloading import preload

LIMITS = {"query": 0.2, "page": 0.2, "command": 1.0}  # seconds; the other kinds have none


class Timing(NamedTuple):
    kind: str
    work: str
    first: float
    again: float | None = None


@dataclass
class Width:
    bench: Bench
    runtime: Runtime
    seed: int = 0
    clock: Callable[[], float] = time.perf_counter  # of queries, pages, exports and commands

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs.drawn(model_of(self.runtime), self.seed)

    @cached_property
    def web(self) -> FlaskClient:
        web = create_app(self.runtime).test_client()
        web.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {self.runtime.settings.access_token()}"
        preload()
        warm_pages(web.application)
        return web

    @cached_property
    def settings(self) -> dict[str, str]:
        url = self.runtime.settings.database_url
        return {"database_url": url.get_secret_value()} if url else {}

    def reopen(self) -> None:
        """Forget all that was worked out, and warm the model as a web worker does."""
        vars(self.runtime).pop("archive", None)
        warming.warm(self.runtime)

    def request(self, kind: str, work: str, path: str, body: object = None) -> Timing:
        send = partial(self.web.post, path, json=body) if body else partial(self.web.get, path)

        def fetch() -> None:
            status = send().status_code
            agree(status < 400, f"status: {work} gave {status}")

        with threadpool_limits(1):  # as in a web worker
            return Timing(kind, work, self._seconds(fetch), self._seconds(fetch))

    def command(self, work: str, *words: object) -> Timing:
        return Timing("command", work, self._seconds(partial(self.run, *words)))

    def _seconds(self, work: Callable[[], object]) -> float:
        started = self.clock()
        work()
        return self.clock() - started

    def run(self, *words: object) -> None:
        command = processes.start(self.runtime.settings.home, *words, cores=0, **self.settings)
        command.communicate()
        if command.returncode:
            raise subprocess.CalledProcessError(command.returncode, command.args)


def queries(width: Width) -> Iterator[Timing]:
    asked = list(width_cases.questions(width.inputs))
    light = {name for name in catalog.NAMES if not catalog.find(name).params.heavy}
    agree(light == {query for query, _ in asked}, "the queries that there are")
    width.reopen()
    for query, params in asked:
        yield width.request("query", worded(query, params), f"/api/v1/{query}", params)


def pages(width: Width) -> Iterator[Timing]:
    width.reopen()
    for path in width_cases.pages(width.inputs):
        yield width.request("page", path[:70], path)


def exports(width: Width) -> Iterator[Timing]:
    width.reopen()
    for query, params in width_cases.exports(width.inputs):
        for name in (f"{query}.{format_}" for format_ in formats.of(query)):
            yield width.request("export", worded(name, params), f"/api/v1/export/{name}", params)


def commands(width: Width) -> Iterator[Timing]:
    """A query is timed with its plainest question, and with that of a heavy end."""
    plain: dict[str, list[dict[str, Any]]] = {}
    for query, params in width_cases.questions(width.inputs):
        plain.setdefault(query, []).append(params)
    for query, (first, *others) in plain.items():
        heavy = [x for x in others if len(x) == 1 and {"miR-21", "Neoplasms"} & {str(*x.values())}]
        for params in (first, *heavy):
            yield width.command(worded(query, params), query, *_options(params))
    yield width.command("status", "status")


def _options(params: dict[str, Any]) -> Iterator[str]:
    for name, value in params.items():
        yield from (f"--{name}={each}" for each in (value if isinstance(value, list) else [value]))


def served(width: Width) -> Iterator[Timing]:
    """Through the client, from a running stack. A dated model is built on its first use."""
    with processes.stack(width.runtime.settings.home, **width.settings) as stack:
        client, inputs = stack.client, width.inputs
        for query, params in dict(reversed(list(width_cases.questions(inputs)))).items():
            yield _twice("client", worded(query, params), client.ask, _parsed(query, params))
        yield _twice("client", "status", client.status)
        for disease in inputs.diseases:
            preview = partial(client.preview_watch, disease=[disease])
            yield _twice("client", f"preview_watch disease={disease}", preview)
        watch = client.create_watch("Width", mirna=inputs.mirnas)["id"]
        for method in (client.watch, client.events, client.renew_feed):
            yield _twice("client", method.__name__, method, watch)
        yield _once("client", "delete_watch", client.delete_watch, watch)
        for query, params in width_cases.jobs(inputs):
            order = _parsed(query, params)
            yield _twice(
                "job", worded(query, params), lambda x: client.wait(client.submit(x)), order
            )


def _parsed(query: str, params: dict[str, Any]) -> Any:
    return catalog.find(query).parse(params)


def upkeep(width: Width) -> Iterator[Timing]:
    folder, gold = width.bench.scratch(), width.bench.data / "gold" / "hmdd.tsv"
    width.runtime.db.close()  # or `restore` would find the database in use
    for words in (
        ("evaluate", gold, "--output", folder / "evaluation.html"),
        ("vocab", "status"),
        ("watch", "list"),
        ("migrate",),
        ("retry",),
        ("doctor",),
        ("backup", folder / "backup"),
        ("restore", folder / "backup", "--force"),
    ):
        yield _once("upkeep", words[0], width.run, *words)


def retag(width: Width) -> Iterator[Timing]:
    with width.runtime.db.write() as connection:
        backlog.add_all(connection)
    yield _once("upkeep", "a retag of everything, in one process", catch_up, width.runtime)


def _once(kind: str, work: str, function: Callable[..., object], *given: object) -> Timing:
    return Timing(kind, work, timed(partial(function, *given))[0])


def _twice(kind: str, work: str, function: Callable[..., object], *given: object) -> Timing:
    first, again = (_once(kind, work, function, *given) for _ in range(2))
    return first._replace(again=again.first)


PARTS = {x.__name__: x for x in (queries, pages, exports, commands, served, retag, upkeep)}


def width(bench: Bench) -> Iterator[Figure]:
    """The harness's row: the slowest of each kind that has a limit."""
    subject = Width(bench, bench.runtime)
    for part in (queries, pages, commands):
        timings = list(part(subject))
        worst = max(timings, key=lambda each: each.first)
        limit = LIMITS[worst.kind]
        work, note = f"The slowest {worst.kind}", f"{worst.work}. {_summary(timings)}"
        yield Figure(
            work, duration(worst.first), "", "", duration(limit), worst.first <= limit, note
        )


def _summary(timings: Sequence[Timing]) -> str:
    firsts, limit = sorted(each.first for each in timings), LIMITS.get(timings[0].kind)
    over = f", {sum(x > limit for x in firsts)} over {duration(limit)}" if limit else ""
    return f"{len(firsts)} timed, median {duration(firsts[len(firsts) // 2])}{over}."


def _lines(timings: Iterable[Timing], most: int) -> Iterator[str]:
    by_kind: dict[str, list[Timing]] = {}
    for each in sorted(timings, key=lambda each: -each.first):
        by_kind.setdefault(each.kind, []).append(each)
    for kind, some in by_kind.items():
        yield f"{kind}: {_summary(some)} First, and again:"
        for _, work, first, again in some[:most]:
            yield f"{duration(first):>10} {duration(again) if again else '':>10}  {work}"


def cpu_seconds() -> float:
    """Of this process and of its children that have ended."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _runtime(bench: Bench, real: bool, database_url: str | None) -> Runtime:
    if bench.built or not (real or database_url):
        return bench.runtime
    settings = {"database_url": database_url} if database_url else {}
    runtime = bench.runtime_at(bench.scratch(), **settings)
    if runtime.archive.current() is None:
        files = sorted(bench.data.glob("corpus/mirna-*")) if real else bench.files
        Width(bench, runtime).run("import", *files)
    return runtime


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--real", is_flag=True, help="The papers in DATA as they are, not at full size.")
@click.option("--built", type=Path, help="A data folder to copy, in place of an import.")
@click.option("--database-url", help="A scratch PostgreSQL database, which this overwrites.")
@click.option("--seed", default=0, help="Of the inputs.")
@click.option("--cpu", is_flag=True, help="Time queries, pages, exports and commands by CPU.")
@click.option("--most", default=8, help="How many of each kind to print.")
def main(data: Path, parts: tuple[str, ...], seed: int, cpu: bool, most: int, **where: Any) -> None:
    """Time PARTS (all, if none is named) on the abstracts in DATA, and print the slowest."""
    if where["built"] and (where["real"] or where["database_url"]):
        raise click.UsageError("--built goes with neither --real nor --database-url.")
    for variable in [name for name in os.environ if name.startswith("MIRWATCH_")]:
        del os.environ[variable]  # which could point at somebody's real database
    logs.configure(Settings(), "cli", level="warning")
    with ExitStack() as exits:
        bench = Bench(data, CACHE, exits, built=where.pop("built"))
        clock = cpu_seconds if cpu else time.perf_counter
        subject = Width(bench, _runtime(bench, **where), seed, clock)
        for name in parts or PARTS:
            click.echo("\n".join(_lines(PARTS[name](subject), most)))


if __name__ == "__main__":
    main()
