import io
import re
from urllib.parse import quote

import pytest
from lxml import html

from mirwatch.store import following
from mirwatch_query.web.templating import highlighted, probability
from tests.support.library import SIGNED, TOKEN, Library, paper
from tests.web.shelf import CONCERN, HOSTILE, MARKUP, PAGES, RETRACTED

HTML = {"Accept": "text/html"}


@pytest.fixture(scope="module")
def web(stocked):
    return stocked.web()


def read(web, path, status=200, headers=HTML):
    response = web.get(path, headers=headers, follow_redirects=True)
    assert response.status_code == status, path
    return html.fromstring(response.text)


def words(element):
    return " ".join(element.text_content().split())


def assert_counts_lead_to_their_papers(web, path):
    links = read(web, path).xpath("//main//a[starts-with(@href, '/evidence')]")
    counts = {x.get("href"): n for x in links if (n := re.search(r"(?<!\S)[\d,]+$", words(x)))}
    assert counts, path
    for address, count in list(counts.items())[::3]:
        total = words(read(web, address).get_element_by_id("total"))
        assert total.split()[0] == count[0], address


@pytest.mark.parametrize("path", ["/mirna/miR-21", "/disease/glioma", "/search?q=glioma+invasion"])
def test_a_number_is_the_number_of_papers_that_it_leads_to(web, path):
    assert_counts_lead_to_their_papers(web, path)


def test_a_diseases_number_of_papers_heads_the_page_that_it_leads_to(web, stocked):
    papers = stocked.rows("hierarchy", disease="glioma")[0]["papers"]

    total = read(web, "/evidence?disease=glioma&retracted=false").get_element_by_id("total")

    assert stocked.ask("evidence", disease="glioma", retracted=False)["total"] > papers
    assert words(total).startswith(f"{papers} papers")


def test_paging_through_a_diseases_evidence_shows_each_paper_once(web, stocked):
    seen, following_page = [], ["/evidence?disease=glioma&retracted=false"]
    while following_page:
        page = read(web, following_page[0])
        seen += page.xpath("//a[@class='title']/@href")
        following_page = page.xpath("//a[@rel='next']/@href")

    assert len(seen) == len(set(seen)) == stocked.rows("hierarchy", disease="glioma")[0]["papers"]


@pytest.mark.parametrize(
    ("path", "status"),
    [
        *((f"/{path}", 200) for path in (f"paper/{MARKUP}", "mirna/miR-21")),
        ("/evidence?mirna=miR-21&order=newest", 200),
        ("/explorer?mirna=miR-21&select=miR-21", 200),
        *((f"/{start}{quote(HOSTILE)}", 200) for start in ("search?q=", "search?q=glioma+")),
        *((f"/{start}{quote(HOSTILE)}", 200) for start in ("evidence?term=", "explorer?mirna=")),
        (f"/explorer?term=liver{quote(' ' + HOSTILE)}&{quote(HOSTILE)}=1", 200),
        *((f"/{start}{quote(HOSTILE)}", 404) for start in ("mirna/", "disease/", "maps?disease=")),
        (f"/evidence?{quote('`' + HOSTILE)}=1", 400),
    ],
)
def test_markup_in_papers_and_parameters_stays_text(web, path, status):
    page = read(web, path, status)

    assert "onerror" in words(page).lower()
    assert not page.xpath("//main//img | //*[@onerror] | //script[not(@src)]")


@pytest.mark.parametrize(
    "path",
    [
        *(f"/disease/glioma?{x}" for x in ("page=-1", "page=x", "page=99999", "sort=nothing")),
        *("/maps?edges=-5", "/maps/space?plane=q", "/search?q=the", "/explorer?add=,"),
        *("/evidence?mirna=miR-21&page=99&year_to=", "/explorer?term=the", "/search?q=let-7"),
    ],
)
def test_an_odd_address_still_gives_its_page(web, path):
    assert read(web, path).xpath("//h1")


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/paper/999", 404, "Not among the papers loaded"),
        ("/disease/gloima", 404, "Nearest: Glioma"),
        ("/maps/clusters/0", 404, "no such cluster"),
        ("/evidence", 400, "Give a miRNA"),
        ("/evidence?mirna=miR-21&year_from=12", 400, "year_from"),
        ("/signin?token=wrong", 401, "not this server's token"),
    ],
)
def test_an_error_page_names_the_cause(web, path, status, cause):
    assert cause in words(read(web, path, status).find(".//*[@role='alert']"))


def test_a_paper_has_a_banner_only_if_it_is_retracted_or_under_concern(web):
    def banner(pmid):
        return " ".join(map(words, read(web, f"/paper/{pmid}").find_class("banner")))

    assert "has been retracted" in banner(RETRACTED)
    assert "expression of concern" in banner(CONCERN)
    assert not banner(MARKUP)


def test_the_demo_says_so_on_every_page_and_links_no_paper_outside(stocked, web):
    outside = "//a[contains(@href, 'pubmed.ncbi') or contains(@href, 'doi.org')]"
    assert len(read(web, f"/paper/{MARKUP}").xpath(outside)) == 2

    with Library(stocked.runtime.settings.home, demo=True) as demo:
        client = demo.web()
        for page in (read(client, path) for path in PAGES):
            assert "The papers are invented" in words(page)
            assert not page.xpath(outside)


def test_pages_say_what_to_do_with_no_papers_and_work_with_one(library):
    web = library.web()
    assert "no papers yet" in words(read(web, "/"))
    assert "import a file" in words(read(web, "/maps", 503))

    library.add(paper(MARKUP, "miR-21 is raised in glioma.", year=None))

    for path in PAGES:
        assert read(web, path).xpath("//h1")


def test_absence_is_claimed_only_of_the_papers_loaded(web):
    for path in ("/mirna/miR-1246", "/disease/scurvy", "/evidence?mirna=miR-1246"):
        assert "among the papers loaded" in words(read(web, path).find_class("empty")[0])


def test_home_and_status_say_when_pubmed_cannot_be_reached(library):
    with library.db.write() as connection:
        following.put(connection, following.Following(problem="PubMed cannot be reached."))

    for path in ("/", "/status"):
        assert "PubMed cannot be reached." in words(read(library.web(), path))


def test_imports_are_made_listed_and_cancelled_only_when_signed_in(library):
    web = library.web()

    def upload(headers):
        return web.post("/imports", data={"file": (io.BytesIO(b"1"), "own.txt")}, headers=headers)

    assert upload(HTML).status_code == 401
    assert upload(SIGNED).status_code == 303
    assert "own.txt" not in words(read(web, "/status"))
    (cancel,) = read(web, "/status", headers=SIGNED).xpath("//*[@id='recent']//form/@action")
    assert web.post(cancel).status_code == 401
    web.post(cancel, headers=SIGNED)
    assert "own.txt Cancelled" in words(read(web, "/status", headers=SIGNED))


@pytest.mark.parametrize("onward", ["//example.org", "/\\example.org", "https://example.org"])
def test_signing_in_never_leads_to_another_site(stocked, onward):
    assert stocked.web().post("/signin", data={"token": TOKEN, "next": onward}).location == "/"


def test_marks_that_share_a_span_are_merged():
    spans = [(0, 6), (0, 6), (3, 5), (4, 9)]
    marks = [{"kind": "disease", "start": start, "end": end} for start, end in spans]

    marked = html.fragment_fromstring(highlighted("a<b>cd & e", marks), create_parent=True)

    assert marked.text_content() == "a<b>cd & e"
    assert [mark.text for mark in marked] == ["a<b>cd", " & "]


def test_probabilities_have_few_digits():
    shown = map(probability, (1, 0.0412, 0.00099, 9.7e-5, 2.4e-12, 0))
    assert list(shown) == ["1.00", "0.041", "0.00099", "1 × 10⁻⁴", "2 × 10⁻¹²", "< 10⁻³⁰⁰"]
