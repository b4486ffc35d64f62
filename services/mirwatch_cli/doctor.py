"""`mirwatch doctor`: each check returns what it found, or raises what is wrong."""

import os
import shutil
import socket
from collections.abc import Callable, Iterator
from contextlib import closing
from difflib import get_close_matches
from functools import partial
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Literal, TypedDict

from kombu.exceptions import KombuError
from redis import AuthenticationError, RedisError

from mirwatch.broker import EMBEDDED, Broker, broker_url
from mirwatch.client import Client
from mirwatch.errors import BadInputError, MirwatchError, UnavailableError
from mirwatch.runtime import Runtime, database_of
from mirwatch.settings import Settings, load_settings, variable
from mirwatch.store import backlog, manifests, migrations, papers, vocab
from mirwatch.store.database import Database
from mirwatch_cli import recounting
from mirwatch_ingest.pubmed.client import Client as PubMed
from mirwatch_tagging.species import check_species

LEAST_FREE_BYTES = 500 << 20


class Finding(TypedDict):
    check: str
    state: Literal["ok", "failed", "skipped"]
    detail: str


class _SkippedError(MirwatchError):
    """The check does not apply."""


def examine() -> Iterator[Finding]:
    """Every check, short of those that need something that has failed. None repairs or migrates."""
    yield _run("variables", _variables)
    yield (found := _run("settings", _settings))
    if found["state"] != "ok":
        return
    settings = load_settings()
    if settings.url:
        yield _run("server", partial(_server, settings))
        return
    yield (found := _run("folder", partial(_folder, settings)))
    if found["state"] != "ok":
        return
    yield _run("redis", partial(_redis, settings))
    yield _run("mail", partial(_mail, settings))
    yield (found := _run("database", partial(_database, settings)))
    yield from _examine_data(settings) if found["state"] == "ok" else _examine_without(settings)


def _examine_data(settings: Settings) -> Iterator[Finding]:
    runtime = Runtime(settings)
    with closing(runtime.db) as db:
        yield _run("pubmed", db.explaining()(partial(_pubmed, settings, db)))
        yield _run("papers", db.explaining()(partial(_papers, db)))
        yield _run("model", db.explaining()(partial(_model, runtime)))


def _examine_without(settings: Settings) -> Iterator[Finding]:
    """PubMed's client keeps its rate in a database, so it is lent one."""
    with TemporaryDirectory() as folder, closing(Database(f"sqlite:///{folder}/rate.db")) as db:
        db.prepare()
        yield _run("pubmed", partial(_pubmed, settings, db))


def _run(name: str, check: Callable[[], str]) -> Finding:
    try:
        return {"check": name, "state": "ok", "detail": check()}
    except _SkippedError as reason:
        return {"check": name, "state": "skipped", "detail": str(reason)}
    except (MirwatchError, OSError) as error:
        return {"check": name, "state": "failed", "detail": str(error)}


def _variables() -> str:
    known = [variable(name) for name in Settings.model_fields]
    given = [name for name in os.environ if name.upper().startswith("MIRWATCH_")]
    unknown = [n for n in given if n.upper() not in known and not n.startswith("MIRWATCH_TEST_")]
    if unknown:
        raise BadInputError(" ".join(_misspelt(name, known) for name in sorted(unknown)))
    return "Every MIRWATCH_ variable is a setting."


def _misspelt(name: str, known: list[str]) -> str:
    by_stem = {each.removeprefix("MIRWATCH_"): each for each in known}
    near = get_close_matches(name.upper().removeprefix("MIRWATCH_"), by_stem, 1)
    return f"{name} is not a setting" + (f"; did you mean {by_stem[near[0]]}?" if near else ".")


def _settings() -> str:
    check_species(load_settings().species)
    return "Every value is valid."


def _server(settings: Settings) -> str:
    with Client(settings.url) as client:
        stored = client.status()["papers"]
    return f"It answers, with {stored:,} papers. Run this on the server to check its data."


def _folder(settings: Settings) -> str:
    folder = settings.folder()
    TemporaryFile(dir=folder).close()
    free = shutil.disk_usage(folder).free
    if free < LEAST_FREE_BYTES:
        raise UnavailableError(f"{folder} has only {free / 1e6:,.0f} MB free.")
    return f"{folder} is writable, with {free / 1e9:,.1f} GB free."


def _redis(settings: Settings) -> str:
    if broker_url(settings) == EMBEDDED:
        raise _SkippedError("MIRWATCH_REDIS_URL is unset, and no private Redis is running.")
    # The libraries' own messages can quote the URL, and so its password.
    try:
        with Broker(settings).app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except (KeyError, ImportError):  # kombu has no such transport
        raise BadInputError("MIRWATCH_REDIS_URL is not a Redis URL.") from None
    except (KombuError, RedisError) as error:
        if isinstance(error.__cause__, AuthenticationError):
            raise UnavailableError("Redis refuses the password.") from None
        raise UnavailableError("Redis cannot be reached.") from None
    return "It answers."


def _mail(settings: Settings) -> str:
    if not settings.smtp_host:
        raise _SkippedError("MIRWATCH_SMTP_HOST is unset.")
    try:
        socket.create_connection((settings.smtp_host, settings.smtp_port), timeout=10).close()
    except (OSError, UnicodeError):
        raise UnavailableError("MIRWATCH_SMTP_HOST cannot be reached on its port.") from None
    return "It takes connections. A watch's test message tries the rest."


def _database(settings: Settings) -> str:
    with closing(database_of(settings)) as db:
        if not (revision := db.revision()):
            raise _SkippedError(f"mirwatch has not used {db.name} yet.")
        if revision != migrations.REVISIONS[-1]:
            raise migrations.SchemaError("Its schema is an older one. Run `mirwatch migrate`.")
        with db.explaining(), db.read() as connection:
            if db.file and connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                raise MirwatchError(f"{db.name} is damaged. Move it away and restore a backup.")
    return f"{db.name} answers, and its schema is current."


def _pubmed(settings: Settings, db: Database) -> str:
    if not settings.poll:
        raise _SkippedError("MIRWATCH_POLL is off.")
    hits = PubMed(settings, db).search(settings.pubmed_query, limit=0)
    return f"It answers, and has {hits.total:,} papers to follow."


def _papers(db: Database) -> str:
    with db.read() as connection:
        if strays := recounting.strays(connection):
            faults = ", ".join(f"{number:,} {fault}" for fault, number in strays.items())
            raise MirwatchError(f"Papers are amiss: {faults}. Restore a backup.")
        stored, aside = papers.count(connection), len(backlog.set_aside(connection))
    return f"All {stored:,} are accounted for; {aside:,} are set aside."


def _model(runtime: Runtime) -> str:
    diseases = vocab.current(runtime.db).diseases
    remedy = "Run `mirwatch doctor --rebuild`."
    with runtime.db.read() as connection:
        last = manifests.latest(connection)
        if last is None or last.vocabulary != diseases.version:
            raise _SkippedError("None has been built yet, for the vocabulary in force.")
        try:
            wrong = recounting.miscounts(connection, runtime.archive.open(last), diseases)
        except UnavailableError as error:
            raise MirwatchError(f"{error} {remedy}") from None
    if wrong:
        raise MirwatchError(f"Model {last.version} miscounts its {', '.join(wrong)}. {remedy}")
    return f"Model {last.version}, of {last.papers:,} papers, equals a recount."
