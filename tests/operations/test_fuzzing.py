"""schemathesis against the OpenAPI description, in this process.

No alerts worker runs here, so nothing is delivered; watches are given no receiver all the same.
"""

import os
import random
import threading

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from mirwatch.api import catalog
from mirwatch_modeling.dating import build_next
from mirwatch_query.web.app import create_app
from tests.support.invented import DISEASES, MIRNAS, WORDS, invent
from tests.support.library import SIGNED, Library

THOROUGH = os.environ.get("MIRWATCH_TEST_EXAMPLES")
EXAMPLES = int(THOROUGH or 4)
# Requests that break the description are slow to make up.
MODES = list(GenerationMode) if THOROUGH else [GenerationMode.POSITIVE]
# Random text names nothing, and would be turned away at the door.
KNOWN = {"mirna": MIRNAS, "disease": DISEASES, "term": WORDS, "q": WORDS, "text": WORDS}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """With a thread in the place of the modeling worker, for which `as_of` waits."""
    rng, done = random.Random(1), threading.Event()
    with Library(tmp_path_factory.mktemp("home")) as library:
        library.add(*(invent(rng, pmid) for pmid in range(1, 121)))

        def model():
            while not done.wait(0.05):
                build_next(library.runtime)

        thread = threading.Thread(target=model)
        thread.start()
        yield library
        done.set()
        thread.join()


def make_plausible(values, rng):
    if not isinstance(values, dict):
        return
    for receiver in ("webhook", "email"):
        values.pop(receiver, None)
    for name in sorted(values.keys() & KNOWN.keys()):
        if rng.random() < 0.8 and isinstance(values[name], str | list):
            some = rng.sample(KNOWN[name], rng.randint(1, 4))
            values[name] = some if isinstance(values[name], list) else some[0]
    if "as_of" in values and rng.random() < 0.8:
        del values["as_of"]


def fuzz(operation, watch_id):
    """Gives the requests that were answered with a server error."""
    rng, failures = random.Random(operation.label), []
    cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in MODES)

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=[*HealthCheck])
    @given(cases)
    def send(case):
        make_plausible(case.query, rng)
        make_plausible(case.body, rng)
        if "watch_id" in (case.path_parameters or {}) and case.method != "DELETE":
            case.path_parameters["watch_id"] = watch_id
        reply = case.call(headers=SIGNED)
        if reply.status_code >= 500:
            failures.append((operation.label, case.query, case.body, reply.text))

    send()
    return failures[:1]


def test_no_request_is_answered_with_a_server_error(library):
    app, watch = create_app(library.runtime), {"name": "A", "mirna": ["miR-21"]}
    watch_id = app.test_client().post("/api/v1/watches", json=watch, headers=SIGNED).json["id"]
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", app)
    operations = [each.ok() for each in schema.get_all_operations()]
    assert len(operations) > 2 * len(catalog.NAMES)

    failures = [each for operation in operations for each in fuzz(operation, watch_id)]

    assert not failures, "\n".join(map(repr, failures))
