"""The report's pages, from upload to download, and the privacy of a list."""

import io
import re
import time
from urllib.parse import parse_qs

import openpyxl
import pytest
from playwright.sync_api import expect

from mirwatch.messages import Task
from mirwatch.store import jobs
from mirwatch_query.tasks import run_job
from tests.report.test_reading import workbook
from tests.report.test_report import TABLE


def upload(page, url, name, content):
    page.goto(f"{url}/report")
    page.set_input_files("[name=file]", {"name": name, "mimeType": "text/csv", "buffer": content})
    page.fill("[name=disease]", "glioma")
    page.press("[name=max_p]", "Enter")


def download(page, label, path):
    with page.expect_download() as started:
        page.click(f"text={label}")
    started.value.save_as(path)
    return path


def test_a_table_goes_from_upload_to_download(page, url, small, tmp_path):
    upload(page, url, "results.csv", (TABLE + "<img src=x>,1,0.01\nmiR-4747,1,0\n").encode())
    expect(page.locator("progress")).to_be_visible()
    while run_job(Task.HEAVY_JOBS, small.runtime):
        pass

    entries = page.locator(".entry")
    expect(entries).to_have_count(6)
    expect(entries.first).to_contain_text(re.compile(r"Established.*1 retracted.*Agrees", re.S))
    expect(entries.nth(4)).to_contain_text("<img src=x>")
    expect(entries.last).to_contain_text("Unstudied in the papers loaded")
    entries.first.locator("summary").click()
    link = entries.first.get_by_role("link", name="PubMed 4")
    expect(link).to_have_attribute("href", "https://pubmed.ncbi.nlm.nih.gov/4/")
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375

    book = openpyxl.load_workbook(download(page, "Download Excel", tmp_path / "report.xlsx"))
    assert book.sheetnames == ["miRNAs", "Evidence", "Enrichment", "Clusters", "Network", "About"]
    assert book["miRNAs"].max_row == 1 + 8
    stamp = small.model.manifest
    assert dict(book["About"].values)["model built_at"] == stamp.built_at

    saved, requests = download(page, "Download HTML", tmp_path / "report.html"), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(saved.as_uri())
    expect(entries).to_have_count(8)
    expect(page.locator("main")).to_contain_text(f"Model {stamp.version} of {stamp.built_at[:10]}")
    assert requests == [saved.as_uri()]
    links = page.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href'))")
    assert {link.rstrip("/0123456789") for link in links} == {"https://pubmed.ncbi.nlm.nih.gov"}


def test_an_ambiguous_workbook_is_asked_about_without_a_second_upload(page, url, worker):
    rows = [["id", "logFC early", "logFC late"], ["miR-21", 1, -2]]
    upload(page, url, "results.xlsx", workbook(First=[["miR-155"]], Second=rows))

    for label, choice in (("Sheet", "Second"), ("Column of fold changes", "logFC late")):
        page.get_by_label(label).select_option(choice)
        page.click("text=Make the report")

    expect(page.locator(".entry")).to_contain_text(re.compile("miR-21.*−2.00.*Disagrees", re.S))


def test_the_example_can_be_cut_off_anew_watched_and_deleted(page, url, worker):
    page.goto(f"{url}/report")
    page.click("text=Fill in an example")
    page.click("text=Make the report")
    expect(page.locator(".entry")).to_have_count(22)
    first = page.url

    page.click(".change")
    page.fill("[name=max_p]", "1e-9")
    page.click("text=Make it again")
    expect(page.locator(".entry")).to_have_count(2)
    second = page.url
    page.click(".totals >> text=Miss the cut-off")
    expect(page.locator(".entry")).to_have_count(22)

    with page.expect_request("**/watches/new") as watched:
        page.click("text=Watch this")
    assert parse_qs(watched.value.post_data) == {
        "mirna": ["miR-21", "miR-122"],
        "disease": ["Carcinoma, Hepatocellular"],
    }
    expect(page.locator("[name=mirna]")).to_have_value(re.compile(r"miR-122"))

    page.goto(second)
    page.click("text=Delete it now")
    expect(page.get_by_role("status")).to_contain_text("deleted")
    assert [page.request.get(each).status for each in (first, second)] == [404, 404]


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ({"names": " "}, "Paste some miRNA names"),
        ({"names": "miR-21", "disease": "gliomma"}, "Glioma"),
        ({"names": "miR-21", "max_p": "2"}, "max_p"),
        ({"names": "miR-21", "file": b"miR-155"}, "only one of them"),
        ({"names": "", "file": b"\0\1\2"}, "not a table"),
    ],
)
def test_a_mistake_is_named_and_the_form_keeps_the_list(small, form, words):
    files = {"file": (io.BytesIO(form["file"]), "a.csv")} if "file" in form else {}

    response = small.web().post("/report", data=form | files)

    assert response.status_code == 400
    assert words in re.search(r'role="alert">.*', response.text)[0]
    assert f"\n{form['names']}</textarea>" in response.text


def test_a_list_is_neither_cached_nor_listed_and_goes_when_it_expires(small, monkeypatch, capfd):
    web = small.web()
    address = web.post("/report", data={"names": "miR-21 miR-155 secret-9"}).location
    job_id = address.rpartition("/")[2]
    while run_job(Task.HEAVY_JOBS, small.runtime):
        pass
    private = [address, f"/api/v1/jobs/{job_id}", f"/api/v1/jobs/{job_id}/export.html"]

    for response in map(web.get, private):
        assert "secret-9" in response.text
        assert response.headers["Cache-Control"] == "no-store"
    public = [web.get(path).text for path in ("/report", "/status", "/api/v1/status", "/metrics")]
    assert not re.search(f"secret-9|{job_id}", "".join([*public, *capfd.readouterr()]))

    later = time.time() + small.runtime.settings.job_expiry_seconds + 1
    monkeypatch.setattr("mirwatch_query.submitting.time.time", lambda: later)
    assert [web.get(each).status_code for each in private] == [404] * 3


def test_the_pages_of_reports_reach_no_other_job(small):
    job = jobs.submit(small.db, "nowhere", "import", {}, max_queued=9)

    assert small.web().post(f"/report/{job.id}/delete").status_code == 404
    assert small.web().delete(f"/api/v1/jobs/{job.id}").json["state"] == "cancelled"
