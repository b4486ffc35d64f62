"""The manual covers what the product has, and its links lead somewhere."""

import re
from pathlib import Path

import click
import pytest

from mirwatch.api import catalog
from mirwatch.settings import Settings, variable
from mirwatch_cli.main import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(name):
    return (ROOT / name).read_text()


def test_the_settings_page_says_what_each_setting_says_of_itself():
    rows = re.findall(r"^\| `(\w+)` \|.*?\| (.*) \|$", read("docs/settings.md"), re.MULTILINE)

    fields = Settings.model_fields
    assert dict(rows) == {variable(name): field.description for name, field in fields.items()}


def test_every_query_is_listed_with_its_main_parameter():
    rows = re.findall(
        r"^\| `(\w+)` \| ?(?:`(\w+)`(\.\.\.)?)? \|", read("docs/api.md"), re.MULTILINE
    )

    queries = map(catalog.find, catalog.NAMES)
    expected = {(q.name, q.main or "", "..." if q.main in q.lists else "") for q in queries}
    assert {row for row in rows if row[0] in catalog.NAMES} == expected


def test_every_command_is_listed():
    commands = set(cli.list_commands(click.Context(cli))) - set(catalog.NAMES)

    assert commands <= set(re.findall(r"`mirwatch (\w+)", read("docs/api.md")))


def test_the_readme_leads_to_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in read("README.md")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings_that_exist(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in slugs
