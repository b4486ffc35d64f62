from itertools import combinations
from urllib.parse import parse_qs, urlsplit

import pytest
from lxml import etree
from playwright.sync_api import expect

from mirwatch_ingest.tasks import run_import
from tests.support.library import TOKEN
from tests.support.processes import Server
from tests.web.shelf import MARKUP, PAGES

expect.set_options(timeout=30_000)

LABEL_BOXES = """() => [...document.querySelectorAll("svg.figure")].map((figure) =>
    [...figure.querySelectorAll("text")].map((text) => text.getBoundingClientRect().toJSON()))"""


@pytest.fixture(scope="module")
def url(stocked):
    with Server(stocked.runtime.settings.home, "serve", web_workers=1) as server:
        yield server.url


def parameters(page):
    return parse_qs(urlsplit(page.url).query)


def overlap(first, second):
    """By more than the blank above and below a line of text."""
    across = min(first["right"], second["right"]) - max(first["left"], second["left"])
    down = min(first["bottom"], second["bottom"]) - max(first["top"], second["top"])
    return across > 0 and down > 2


def test_every_page_fits_its_screen_with_clear_labels_and_nothing_from_outside(page, url):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    for path in PAGES:
        assert page.goto(url + path).ok, path
        for width in (1280, 390):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path
            for boxes in page.evaluate(LABEL_BOXES):
                assert not any(overlap(*pair) for pair in combinations(boxes, 2)), path
    assert all(address.startswith(url) for address in requested)


def test_the_keyboard_alone_leads_from_completion_to_a_diseases_page(page, url):
    page.goto(url)
    page.get_by_role("combobox").press_sequentially("gliob")
    expect(page.get_by_role("option").first).to_contain_text("Glioblastoma")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")

    page.locator("aside h2").get_by_role("link", name="Glioblastoma").press("Enter")

    expect(page.locator("h1")).to_have_text("Glioblastoma")
    expect(page.locator("section", has_text="Broader diseases")).to_contain_text("Astrocytoma")


def test_a_clicked_mirna_completion_opens_its_page_and_a_bar_its_years_papers(page, url):
    page.goto(url + "/search")
    page.get_by_role("combobox").fill("hsa-mir21")
    page.get_by_role("option").first.click()
    expect(page.locator("h1")).to_have_text("miR-21")

    page.locator("svg:visible a", has_text="2024: 1").click()

    expect(page.locator("#total")).to_contain_text("1 paper")
    page.locator(".papers .title").click()
    expect(page).to_have_url(f"{url}/paper/{MARKUP}")
    expect(page.locator(".abstract mark.mirna")).to_have_text("miR-21-5p")


def test_a_table_sorts_both_ways_and_turns_its_pages(page, url, stocked):
    counts = sorted(stocked.column("associations", "papers", disease="Neoplasms", limit=0))
    column = page.locator("#links tbody td:nth-of-type(1)")
    page.goto(url + "/disease/Neoplasms")

    for order in (counts[::-1], counts):
        page.locator("#links thead").get_by_role("link", name="Papers").click()
        expect(column).to_have_text(list(map(str, order[:20])))
    page.get_by_role("link", name="Next").click()

    expect(column).to_have_text(list(map(str, counts[20:40])))


def test_evidence_is_filtered_and_its_address_holds_the_view(page, url):
    page.goto(url + "/evidence?mirna=miR-21&disease=Neoplasms")
    page.get_by_label("From year").fill("2021")
    page.get_by_label("Kind").select_option("review")
    page.get_by_label("Link strength").select_option("sentence")
    page.get_by_role("button", name="Apply").click()

    expect(page.locator("#total")).to_contain_text("1 paper")
    assert parameters(page) == {
        "mirna": ["miR-21"],
        "disease": ["Neoplasms"],
        "year_from": ["2021"],
        "kind": ["review"],
        "strength": ["sentence"],
    }


def test_the_explorer_goes_from_ticks_to_the_abstracts_that_nodes_share(page, url, stocked):
    page.goto(url + "/search?q=sinusoid")
    page.get_by_role("button", name="Graph the ticked").click()
    page.get_by_label("Add miRNAs or a term").fill("hsa-miR-124-3p, neuron")
    page.get_by_role("button", name="Draw the graph").click()
    expect(page.get_by_label("miR-124", exact=True)).to_be_checked()

    for name in ("miR-124", "neuron"):
        page.locator("svg:visible a", has=page.get_by_text(name, exact=True)).press("Enter")
        expect(page.locator("#shared h2")).to_contain_text(name)

    shared = stocked.ask("evidence", mirna="miR-124", term="neuron", retracted=False)["total"]
    expect(page.locator("#shared h2")).to_have_text(f"{shared} papers on miR-124 and neuron")
    assert set(page.locator("#shared mark.term").all_inner_texts()) == {"neuron"}


def test_a_figure_is_saved_as_svg_and_as_png(page, url):
    page.goto(url + "/maps")
    saved = {}
    for kind in ("SVG", "PNG"):
        with page.expect_download() as download:
            page.get_by_role("button", name=kind).click()
        saved[download.value.suggested_filename] = download.value.path().read_bytes()

    drawing = etree.fromstring(saved["bipartite-network.svg"])
    assert "Melanoma" in [each.text for each in drawing.iter("{*}text")]
    png = saved["bipartite-network.png"]
    assert png.startswith(b"\x89PNG")
    assert int.from_bytes(png[16:20]) == 3 * int(drawing.get("width"))


def test_a_query_can_be_tried_from_the_reference(page, url):
    page.goto(url + "/reference")
    query = page.locator("#resolve")
    query.locator("summary").click()
    query.locator("[name=mirna]").fill("hsa-mir-21")

    with page.expect_response("**/api/v1/resolve?*") as response:
        query.get_by_role("button", name="Try it").click()

    assert response.value.json()["rows"][0]["mirna"] == "miR-21"


def test_signing_in_allows_an_upload_whose_outcome_appears_unprompted(page, url, stocked):
    content = b"PMID- 7007\nTI  - miR-9 is lost in psoriasis.\nDP  - 2020\n"
    page.goto(url + "/status")
    page.get_by_role("link", name="Sign in").click()
    page.get_by_label("Token").fill(TOKEN)
    page.get_by_role("button", name="Sign in").click()
    expect(page).to_have_url(url + "/status")

    file = {"name": "<b>new.nbib", "mimeType": "text/plain", "buffer": content}
    page.locator("[type=file]").set_input_files(file)
    page.get_by_role("button", name="Import").click()
    expect(page.locator("#recent")).to_contain_text("Queued")

    run_import(stocked.runtime)

    expect(page.locator("#recent")).to_contain_text("Read 1 record: 1 stored")
    expect(page.locator("#recent strong")).to_have_text("<b>new.nbib")
