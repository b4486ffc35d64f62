"""The command line, with nothing running."""

import csv
import io
import json

import pytest

from tests.support.processes import run

NBIB = """PMID- 1
TI  - =HYPERLINK: miR-21 is upregulated in glioma tissues.

PMID- 2
TI  - miR-155 is lost in asthma.

PMID- 3
TI  - A paper on something else.
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    counts = json.loads(run(folder, "import", "-", "--format", "json", stdin=NBIB).stdout)
    assert [counts[each] for each in ("read", "stored", "skipped", "deleted", "rejected")] == [
        3,
        2,
        1,
        0,
        0,
    ]
    return folder


def test_a_query_takes_its_main_parameter_by_position(home):
    answer = json.loads(run(home, "associations", "glioma", "--format", "json").stdout)
    table = run(home, "associations", "glioma", "--level", "FAMILY").stdout

    assert [(row["mirna"], row["papers"], row["up"]) for row in answer["rows"]] == [
        ("miR-21", 1, 1)
    ]
    assert table.splitlines()[1].split()[:3] == ["miR-21", "Glioma", "1"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["associations", "--disease", "glioma"],
        ["associations", "brain", "cancer"],
        ["evidence", "miR-9", "--mirna", "miR-21"],
    ],
)
def test_the_main_parameter_may_be_named_or_left_unquoted(home, arguments):
    answer = json.loads(run(home, *arguments, "--format", "json").stdout)

    assert [row["mirna"] for row in answer["rows"]] == ["miR-21"]


def test_an_answer_is_saved_as_json(home, tmp_path):
    run(home, "associations", "glioma", "--output", tmp_path / "links.json")

    assert json.loads((tmp_path / "links.json").read_text())["rows"][0]["mirna"] == "miR-21"


def test_csv_is_utf_8_whatever_the_locale(home):
    done = run(home, "resolve", "Sjögren", "--format", "csv", PYTHONIOENCODING="ascii")

    assert "Sjögren" in done.stdout


def test_text_stays_text_in_a_spreadsheet(home):
    [row] = csv.DictReader(io.StringIO(run(home, "evidence", "miR-21", "--format", "csv").stdout))

    assert row["title"].startswith("'=HYPERLINK")


@pytest.mark.parametrize(
    ("arguments", "settings", "words"),
    [
        (["search", "glioma", "--limit", "-1"], {}, "`limit`"),
        (["associations", "gliomma"], {}, "Glioma"),
        (["status"], {"poll_seconds": "often"}, "MIRWATCH_POLL_SECONDS"),
        (["status"], {"url": "http://127.0.0.1:9"}, "No mirwatch server answers"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(home, arguments, settings, words):
    result = run(home, *arguments, **settings)

    assert result.returncode == 1
    assert words in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_a_bad_file_loses_nothing(home):
    result = run(home, "import", "-", stdin="<PubmedArticleSet><PubmedArticle><Medl")

    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    status = json.loads(run(home, "status", "--format", "json").stdout)
    assert (status["papers"], status["pending"]) == (2, 0)
