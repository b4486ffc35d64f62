import io
import threading
from datetime import date, timedelta

import httpx
import pytest
from Bio import Entrez

from infra import demo_papers
from infra.pubmed_standin import PubMed
from mirwatch.records import Standing
from mirwatch_ingest.files.pubmed_xml import read_xml
from tests.ingest.following import KEY, Follower, standin

http = httpx.Client()


@pytest.fixture
def pubmed():
    with PubMed(second=0) as pubmed:
        pubmed.publish(1, "miR-21 in glioma.", created=date(2020, 5, 1))
        pubmed.publish(
            2, "MicroRNAs in asthma.", created=date(2021, 2, 28), entered=date(2019, 1, 1)
        )
        yield pubmed


def search(pubmed, term, **params):
    return http.get(f"{pubmed.url}/esearch.fcgi", params={"db": "pubmed", "term": term, **params})


def parsed(reply):
    return Entrez.read(io.BytesIO(reply.content))


@pytest.mark.parametrize(
    ("term", "pmids"),
    [
        ("mir[tiab]", ["1"]),
        ('microrna*[tiab] OR "miR-21"', ["2", "1"]),
        ("glioma OR asthma AND micrornas", ["2"]),
        ("glioma OR (asthma NOT micrornas)", ["1"]),
        ("(in) AND 2021/02/01:2021/02/28[crdt]", ["2"]),
        ("2021[edat]", []),
        ("2019/01[edat]", ["2"]),
        ("2:9[uid]", ["2"]),
    ],
)
def test_biopython_reads_the_hits_of_a_search(pubmed, term, pmids):
    assert parsed(search(pubmed, term))["IdList"] == pmids


def test_an_unknown_term_is_dropped_with_a_note(pubmed):
    pubmed.unknown_terms.add("abcxyz")
    result = parsed(search(pubmed, "abcxyz AND glioma"))
    assert (result["IdList"], result["ErrorList"]["PhraseNotFound"]) == (["1"], ["abcxyz"])


def test_no_search_reaches_past_the_cap(pubmed, monkeypatch):
    monkeypatch.setattr(pubmed, "search", lambda _: (list(range(12_000)), []))
    result = parsed(search(pubmed, "x", retstart=9_990, retmax=100))
    assert (result["Count"], len(result["IdList"])) == ("12000", 9)
    with pytest.raises(RuntimeError, match="retstart"):
        parsed(search(pubmed, "x", retstart=9_999))


def test_a_fetch_of_no_ids_is_refused(pubmed):
    reply = http.post(f"{pubmed.url}/efetch.fcgi", data={"db": "pubmed", "id": ""})
    assert (reply.status_code, "ID list is empty" in reply.text) == (400, True)


def test_a_request_past_the_rate_gets_json_that_echoes_the_key():
    with PubMed(second=60) as pubmed:
        replies = [search(pubmed, "x", api_key=KEY) for _ in range(11)]
    assert [reply.status_code for reply in replies] == [200] * 10 + [429]
    assert replies[-1].json()["api-key"] == KEY


def test_only_an_update_file_tells_of_a_deletion(pubmed, tmp_path):
    pubmed.delete(1)
    assert pubmed.fetch([1]) == []
    with pubmed.write_update_file(tmp_path / "pubmed27n1300.xml.gz", [2]).open("rb") as file:
        paper, deletion = read_xml(file)
    assert (paper.pmid, deletion.versions) == (2, {1: 1})


def test_a_file_is_released_on_a_chosen_day(pubmed, tmp_path):
    other = PubMed()
    day = other.today - timedelta(3)
    assert other.release(pubmed.write_records(tmp_path / "all.xml"), created=day) == [1, 2]
    assert other.search(f"{day:%Y/%m/%d}[crdt]") == ([2, 1], [])


def test_the_demos_papers_are_seeded_and_all_arrive_with_one_retraction(db):
    papers = demo_papers.invent()
    assert papers == demo_papers.invent() != demo_papers.invent(seed=2)
    assert len({paper.abstract for paper in papers}) > 0.98 * len(papers)
    assert papers[-1].created == date.today()

    with standin() as pubmed:
        demo_papers.release(pubmed, papers, threading.Event(), seconds=0).join()
        follower = Follower(pubmed, db)
        follower.catch_up()

    stored = follower.stored
    assert stored.keys() >= {paper.pmid for paper in papers}
    retracted = [p.pmid for p in stored.values() if p.standing == Standing.RETRACTED]
    assert retracted == [demo_papers.to_be_retracted(papers).pmid]
