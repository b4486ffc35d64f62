"""Exports, read back by other programs' readers."""

import csv
import io
import json

import msgspec
import networkx as nx
import openpyxl
import pytest
import rispy
from Bio import Medline

from mirwatch.api import catalog
from mirwatch.records import Richness, Standing
from mirwatch.tables import one_line
from mirwatch_ingest.files import read_papers
from mirwatch_query.exports import workbooks
from tests.report.conftest import HOSTILE, PAPERS
from tests.support.library import paper


@pytest.fixture(scope="module")
def get(small):
    web = small.web()

    def get(file, **params):
        response = web.get(f"/api/v1/export/{file}", query_string=params)
        assert response.status_code == 200, response.text
        assert response.headers["Content-Disposition"] == f"attachment; filename={file}"
        assert response.data == web.post(f"/api/v1/export/{file}", json=params).data or (
            file.endswith("xlsx")  # it holds the time
        )
        return response.data

    return get


@pytest.mark.parametrize(("ending", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_a_table_has_every_row_unless_a_limit_is_given(library, ending, delimiter):
    web = library.add(*(paper(n, f"miR-21 in case {n}.") for n in range(1, 61))).web()

    def pmids(more):
        text = web.get(f"/api/v1/export/evidence.{ending}?mirna=miR-21{more}").text
        return [int(row["pmid"]) for row in csv.DictReader(io.StringIO(text), delimiter=delimiter)]

    assert pmids("") == library.column("evidence", "pmid", mirna="miR-21", limit=60)
    assert len(pmids("&limit=3")) == 3


def test_a_table_with_no_rows_still_has_its_header(get):
    assert get("evidence.csv", mirna="miR-4746").startswith(b"pmid,year,title,")


def test_a_workbook_keeps_numbers_as_numbers_and_is_stamped(get, small):
    book = openpyxl.load_workbook(io.BytesIO(get("associations.xlsx", disease="glioma")))

    header, *rows = book["associations"].values
    expected = small.rows("associations", disease="glioma")
    assert [dict(zip(header, row, strict=True)) for row in rows] == list(
        map(pytest.approx, expected)
    )
    assert dict(book["About"].values)["model version"] == small.model.manifest.version


@pytest.mark.parametrize(
    "text", ["=1+1", "{=1+1}", "+1", " @SUM(A1)", "https://example.org", "<r><t>x</r>", "a\x0bb"]
)
def test_text_stays_text_in_a_spreadsheet(get, text):
    sheet = openpyxl.load_workbook(io.BytesIO(get("resolve.xlsx", mirna=text)))["resolve"]
    [row] = csv.DictReader(io.StringIO(get("resolve.csv", mirna=text).decode()))

    cell = sheet["A2"]
    assert (cell.data_type, cell.hyperlink) == ("s", None)
    assert cell.value.strip() == one_line(text).strip()
    assert row["input"].lstrip()[0] not in "=+-@"


def test_more_rows_than_a_sheet_holds_are_refused(small, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_ROWS", 2)

    assert small.web().get("/api/v1/export/evidence.xlsx?mirna=miR-21").status_code == 413


def test_ris_is_read_by_rispy_with_each_paper_once(get):
    records = rispy.loads(get("evidence.ris", mirna=["miR-122", "miR-221", "miR-21"]).decode())

    by_pmid = {record["accession_number"]: record for record in records}
    assert len(records) == len(by_pmid) == 7
    first = by_pmid["1"]
    assert (first["authors"], first["abstract"]) == (list(PAPERS[0].authors), PAPERS[0].abstract)
    assert (first["start_page"], first["end_page"], first["doi"]) == ("101", "109", PAPERS[0].doi)
    assert by_pmid["5"]["notes"] == ["Retracted Publication"]


def test_nbib_is_read_by_biopython(get):
    [record] = Medline.parse(io.StringIO(get("evidence.nbib", pmid=1).decode(), newline=None))

    assert (record["PMID"], record["AB"]) == ("1", PAPERS[0].abstract)
    assert (record["AU"], record["CN"]) == (["Group SEA"], ["Example Consortium"])
    assert record["SO"] == "Journal of Examples. 2020 Jun 1;12(3):101-109."


def imported(get, tmp_path, ending):
    path = tmp_path / f"papers.{ending}"
    path.write_bytes(get(f"evidence.{ending}", mirna=["miR-21", "miR-122", "miR-9"]))
    return {each.pmid: each for each in read_papers(path)}


def test_nbib_imports_again_with_nothing_lost(get, tmp_path):
    papers = imported(get, tmp_path, "nbib")

    assert papers[1] == msgspec.structs.replace(PAPERS[0], richness=Richness.MEDLINE)
    assert (papers[5].standing, papers[7].standing) == (Standing.RETRACTED, Standing.CONCERN)


@pytest.mark.parametrize("ending", ["ris", "nbib"])
def test_citations_import_again_and_no_title_can_pose_as_a_tag(get, tmp_path, ending):
    papers = imported(get, tmp_path, ending)

    assert papers.keys() == {1, 2, 3, 4, 5, 7, 8, 9}
    assert papers[9].title.split() == HOSTILE.split()
    assert (papers[1].abstract, papers[1].pages) == (PAPERS[0].abstract, "101-109")
    assert papers[5].standing is Standing.RETRACTED


READERS = {
    "graphml": nx.parse_graphml,
    "cyjs": lambda text: nx.cytoscape_graph(json.loads(text)),
    "net": lambda text: nx.parse_pajek(text.splitlines()),
}


def weights(graph):
    return {frozenset((a, b)): weight for a, b, weight in graph.edges(data="weight")}


@pytest.mark.parametrize("ending", READERS)
def test_the_bipartite_network_is_read_by_networkx(get, small, ending):
    params = {"disease": ["glioma", "liver diseases"], "share": 1}

    graph = READERS[ending](get(f"bipartite.{ending}", **params).decode())

    rows = small.rows("bipartite", **params)
    expected = {frozenset((row["mirna"], row["disease"])): row["neg_log10_p"] for row in rows}
    assert len(expected) == 4
    assert weights(graph) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("ending", READERS)
def test_a_network_keeps_lone_nodes_and_odd_names(get, small, ending):
    terms = ['<"invasion"\\>\x0b', "<'invasion'/>\x0c"]
    params = {"mirna": ["miR-21", "miR-155", "miR-122"], "term": terms}

    graph = READERS[ending](get(f"network.{ending}", **params).decode())

    assert len(graph) == 5
    assert graph.degree["miR-122"] == 0
    cosines = small.column("network", "cosine", **params)
    assert sorted(weights(graph).values()) == pytest.approx(sorted(cosines), abs=1e-6)


def test_a_format_that_a_query_lacks_is_refused_with_those_that_it_has(small):
    response = small.web().get("/api/v1/export/search.ris?q=glioma")

    assert response.status_code == 400
    assert "csv, tsv, xlsx" in response.json["error"]["message"]


def test_every_export_is_described(small):
    paths = small.web().get("/api/v1/openapi.json").json["paths"]

    for name in catalog.NAMES:
        assert paths[f"/api/v1/export/{name}.{{extension}}"].keys() == {"get", "post"}
