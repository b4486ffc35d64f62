import threading

import pytest
from werkzeug.serving import WSGIRequestHandler, make_server

from mirwatch import Client
from mirwatch.messages import Task
from mirwatch.records import Heading, Standing
from mirwatch_query.tasks import run_job
from mirwatch_query.web.app import create_app
from tests.support.browser import browser, page  # noqa: F401
from tests.support.library import TOKEN, Library, paper

HOSTILE = '=HYPERLINK("x") <script>alert(1)</script>\x0b\nER  - \nTY  - JOUR miR-9 in asthma.'
PAPERS = [
    paper(
        1,
        "miR-21 is upregulated in glioma tissues.",
        "The β-catenin pathway drives invasion. " * 5 + "It is so.",
        authors=("Example Consortium", "Group, Second-Example A"),
        journal="Journal of Examples",
        published="2020 Jun 1",
        volume="12",
        issue="3",
        pages="101-109",
        doi="10.5555/example.1",
        publication_types=("Journal Article", "Review"),
        headings=(Heading("", "Glioma", major=True), Heading("", "Humans")),
        created="2020-06-02",
        revised="2021-01-05",
    ),
    paper(2, "miR-21-5p is upregulated in glioblastoma tissues.", "It drives invasion."),
    paper(3, "miR-21 is upregulated in glioma patients.", "So is miR-21-5p.", year=2021),
    paper(4, "miR-21-3p is downregulated in glioma tissues."),
    paper(5, "miR-21 is downregulated in glioma cells.", standing=Standing.RETRACTED),
    paper(6, "miR-155 is upregulated in glioma tissues.", "It drives invasion."),
    paper(7, "miR-122 is downregulated in hepatitis C.", standing=Standing.CONCERN),
    paper(8, "miR-122 and miR-221 in hepatocellular carcinoma."),
    paper(9, HOSTILE),
]


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """A mirwatch of a few papers. Tests share it, and add only jobs."""
    with Library(tmp_path_factory.mktemp("small")) as library:
        yield library.add(*PAPERS)


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@pytest.fixture(scope="session")
def url(small):
    """Its address, with no worker."""
    app = create_app(small.runtime)
    server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=_Quiet)
    thread = threading.Thread(target=server.serve_forever, args=[0.05])
    thread.start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    thread.join()


@pytest.fixture
def worker(small):
    stop = threading.Event()

    def work():
        while not stop.wait(0.02):
            for task in (Task.QUICK_JOBS, Task.HEAVY_JOBS):
                run_job(task, small.runtime)

    thread = threading.Thread(target=work)
    thread.start()
    yield
    stop.set()
    thread.join()


@pytest.fixture
def client(url):
    with Client(url, TOKEN) as client:
        yield client
