"""The real stack, and the faults that can be done to it. Only its own processes are signalled."""

import resource
import signal
import threading
import time
from collections import Counter
from contextlib import ExitStack, suppress
from functools import partial

import psutil

from infra.pubmed_standin import Fault, PubMed
from mirwatch.messages import Task
from mirwatch.store.leases import LEASE_SECONDS
from mirwatch.store.write_lock import locked
from mirwatch_cli.services import SERVICES
from tests.support.processes import Process, eventually, free_port, with_leases_of
from tests.support.servers import Postgres, Redis

NCBI_KEY = "a-key-for-tests"
SPARES = ("tagging", "modeling")  # second workers, which take over from a paused one


class Stack(ExitStack):
    """`mirwatch up` and spare workers, with Redis, the database and PubMed's stand-in."""

    def __init__(self, home, database, receiver, lease_seconds=LEASE_SECONDS):
        super().__init__()
        self.home, self.database, self.receiver = home, database, receiver
        self.lease_seconds = lease_seconds
        self.processes = []

    def start(self):
        self.pubmed, self.redis = self.enter_context(PubMed()), self.enter_context(Redis())
        self.postgres = self.enter_context(Postgres()) if self.database == "postgresql" else None
        self.settings = {
            "port": free_port(),
            "redis_url": self.redis.url,
            "database_url": self.postgres.create_database() if self.postgres else "",
            "eutils_url": self.pubmed.url,
            "poll_seconds": 1,
            "webhook_allow": "127.0.0.1",
            "NCBI_API_KEY": NCBI_KEY,
            "OPENBLAS_NUM_THREADS": 1,
            **(with_leases_of(self.lease_seconds) if self.lease_seconds != LEASE_SECONDS else {}),
        }
        self.url = f"http://127.0.0.1:{self.settings['port']}"
        self.launcher = self._start("up")
        for service in SPARES:
            self._start("worker", service)

    def _start(self, *command):
        self.processes.append(Process(self.home, *command, **self.settings))
        self.callback(self.processes[-1].stop)
        return self.processes[-1]

    @property
    def output(self):
        return "".join(process.output for process in self.processes)

    def deck(self):
        """Every kind of fault, with its share of a hundred."""
        kills = {f"kill {name}": (partial(self.kill, f"worker {name}"), 5) for name in SERVICES}
        return kills | {
            "kill the web server": (partial(self.kill, "serve --fd"), 4),
            "kill a web worker": (self.kill_web_worker, 4),
            "kill the scheduler": (partial(self.kill, "scheduler"), 5),
            "kill the launcher": (self.kill_launcher, 3),
            "restart Redis": (self.restart_redis, 6),
            "flush Redis": (lambda _: self.redis.flush(), 8),
            "interrupt the database": (self.interrupt_database, 6),
            "duplicate messages": (partial(self.hold_messages, copies=5), 6),
            "reorder messages": (partial(self.hold_messages, copies=1), 6),
            "pause a worker": (self.pause, 6),
            "fail in PubMed": (self.fail_pubmed, 12),
            "fill a worker's disk": (self.fill_disk, 3),
            "delete a model's file": (self.delete_model_file, 3),
            "fail in the receiver": (lambda _: self.receiver.refuse(2), 3),
        }

    def deal(self, rng, count):
        """At least `count` faults, and each kind at least once, in random order."""
        deck = self.deck()
        shares = Counter({name: -(-share * count // 100) for name, (_, share) in deck.items()})
        names = list(shares.elements())
        self._pubmed_faults = iter(rng.sample(list(Fault), len(Fault)) * len(names))
        return [(name, deck[name][0]) for name in rng.sample(names, len(names))]

    def child(self, words):
        def find():
            for each in psutil.Process(self.launcher.process.pid).children():
                with suppress(psutil.NoSuchProcess):
                    if words in " ".join(each.cmdline()):
                        return each
            return None

        return eventually(find)

    def kill(self, words, _):
        self.child(words).kill()

    def kill_web_worker(self, rng):
        with suppress(psutil.NoSuchProcess):
            rng.choice(eventually(lambda: self.child("serve --fd").children())).kill()

    def kill_launcher(self, _):
        self.child("scheduler")  # the last that it starts
        self.launcher.stop(signal.SIGKILL)
        self.launcher = self._start("up")

    def restart_redis(self, rng):
        self.redis.kill()
        time.sleep(rng.random())
        self.redis.start()

    def interrupt_database(self, rng):
        """PostgreSQL is stopped or killed. SQLite has no server: its writers are shut out."""
        if self.postgres:
            rng.choice([self.postgres.stop, self.postgres.kill])()
            time.sleep(rng.random())
            self.postgres.start()
        else:
            with locked(self.home / "mirwatch.lock"):
                time.sleep(1 + rng.random())

    def hold_messages(self, _, copies):
        """Take messages as a worker would, and put them back later, the last one first."""
        queues, held = [f"mirwatch:{task}" for task in Task], []
        with self.redis.client() as client:

            def take():
                held.extend(filter(None, [client.brpop(queues, 1)]))
                return len(held) == 3

            eventually(take)
            for queue, message in reversed(held):
                client.lpush(queue, *[message] * copies)

    def pause(self, rng):
        worker = self.child(f"worker {rng.choice(SERVICES)}")
        worker.suspend()
        self._later(self.lease_seconds + 2, worker.resume)

    def fail_pubmed(self, _):
        self.pubmed.faults.inject(next(self._pubmed_faults))

    def fill_disk(self, rng):
        """For a while the kernel refuses its writes to files."""
        worker = self.child(f"worker {rng.choice(SERVICES)}")
        _, hard = worker.rlimit(resource.RLIMIT_FSIZE)
        worker.rlimit(resource.RLIMIT_FSIZE, (0, hard))
        self._later(3, partial(worker.rlimit, resource.RLIMIT_FSIZE, (hard, hard)))

    def delete_model_file(self, rng):
        files = eventually(lambda: sorted(self.home.glob("*models/*")))
        rng.choice(files).unlink(missing_ok=True)

    def _later(self, seconds, undo):
        def attempt():
            with suppress(psutil.NoSuchProcess):
                undo()

        timer = threading.Timer(seconds, attempt)
        timer.start()
        self.callback(timer.join)
