from datetime import date

import lxml.html
import pytest
from scipy.stats import fisher_exact

from mirwatch.records import Standing
from tests.support.library import paper


def dated(pmid, day, title, **fields):
    return paper(pmid, title, year=int(day[:4]), created=day, **fields)


@pytest.fixture
def history(library):
    return library.add(
        *(dated(n, "2018-03-01", "miR-21 in glioblastoma.") for n in range(1, 9)),
        dated(9, "2018-05-01", "miR-155 in asthma."),
        dated(
            10, "2018-06-01", "miR-9 in gout.", standing=Standing.RETRACTED, revised="2020-06-02"
        ),
        *(dated(n, f"2020-06-{n}", "miR-155 in asthma.") for n in range(11, 15)),
        dated(15, "2020-06-15", "miR-21 in glioma."),
        dated(17, "2020-06-16", "miR-9 in gout."),
        dated(16, "2020-06-17", "miR-9 in gout."),
        paper(18, "miR-21 in glioma.", year=None),
    )


def test_papers_are_counted_per_year_beside_the_field(history):
    answer = history.ask("trends", mirna="miR-21", disease="glioma")

    rows = [(row["year"], row["papers"], row["field_papers"]) for row in answer["rows"]]
    assert rows == [(2018, 8, 9), (2019, 0, 0), (2020, 1, 7)]
    assert "no year" in answer["notes"][0]
    assert history.column("trends", "retracted", disease="gout") == [1, 0, 0]
    assert history.column("trends", "papers") == [9, 0, 7]
    assert history.rows("trends", mirna="miR-21", disease="gout") == []


@pytest.mark.parametrize(
    ("of", "subject"),
    [("mirna", ("miR-155", None)), ("disease", (None, "Asthma")), ("pair", ("miR-155", "Asthma"))],
)
def test_what_outgrows_the_field_is_rising(history, of, subject):
    rows = {(row["mirna"], row["disease"]): row for row in history.rows("rising", of=of, days=365)}

    row = rows[subject]
    assert (row["recent"], row["earlier"]) == (4, 1)
    assert row["growth"] == pytest.approx((4 / 7) / (1 / 10))
    assert row["p_value"] == pytest.approx(fisher_exact([[4, 1], [3, 9]], "greater").pvalue)
    assert "miR-21" not in {mirna for mirna, _ in rows}


def test_news_lists_the_periods_papers_first_links_and_retractions(history):
    assert history.column("news", "pmid", days=3) == [16, 17, 15]
    assert history.ask("news", days=3)["details"] == {"from": "2020-06-15", "to": "2020-06-17"}
    [first] = history.rows("news", kind="first_link")
    assert (first["pmid"], first["mirnas"], first["disease"]) == (17, ["miR-9"], "Gout")
    assert history.column("news", "date", kind="retraction") == ["2020-06-02"]
    assert history.rows("news", kind="retraction", days=3) == []


def test_a_notice_or_a_paper_dated_ahead_does_not_move_the_period(history):
    history.add(
        dated(20, "2021-01-05", "Retraction: miR-9 in gout.", standing=Standing.NOTICE),
        paper(21, "miR-21 in asthma.", year=date.today().year + 2),
    )

    assert history.column("news", "pmid", days=3) == [21, 16, 17, 15]


def test_news_makes_up_no_day_and_keeps_a_retraction_that_has_none(library):
    library.add(paper(1, "miR-21 in glioma."), paper(2, "miR-9.", standing=Standing.RETRACTED))

    for kind, pmid in (("paper", 1), ("retraction", 2)):
        [row] = library.rows("news", kind=kind)
        assert (row["pmid"], row["date"]) == (pmid, "2020")


def test_the_page_of_news_shows_more_when_asked(history):
    page = lxml.html.fromstring(history.web().get("/new?days=1826").text)
    [more] = page.xpath("//*[@id='papers']//h2/a")
    longer = lxml.html.fromstring(history.web().get(more.get("href")).text)

    assert (more.text, len(longer.xpath("//*[@id='papers']//li"))) == ("10 of 16", 16)


@pytest.mark.parametrize(
    ("query", "params"),
    [("trends", {}), ("rising", {"of": "pair"}), ("news", {"kind": "first_link"})],
)
def test_an_empty_model_has_no_trends(library, query, params):
    assert library.catch_up().rows(query, **params) == []


def test_the_page_of_news_leads_to_the_papers_behind_a_rise(history):
    web = history.web()

    page = lxml.html.fromstring(web.get("/new?days=365").text)

    assert "miR-9 in gout." in page.get_element_by_id("retractions").text_content()
    assert "Gout" in page.get_element_by_id("first-links").text_content()
    [count] = page.xpath("//*[@id='rising']//a[starts-with(@href, '/evidence')]")
    behind = lxml.html.fromstring(web.get(count.get("href")).text).get_element_by_id("total")
    assert count.text == behind.text.split()[0] == "4"
