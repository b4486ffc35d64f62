"""Downloading MeSH, miRBase and gene2pubmed from their makers."""

from datetime import date
from itertools import chain
from pathlib import Path

import httpx

from mirwatch.errors import BadInputError, NotFoundError, TooLargeError, UnavailableError
from mirwatch_ingest.vocab import mirbase

MAX_BYTES = 4 << 30
TIMEOUT = httpx.Timeout(60, connect=10)


def mesh(base: str, folder: Path) -> Path:
    """The newest descriptor file. Next year's may appear before this year is out."""
    year = date.today().year
    for each in (year + 1, year, year - 1):
        for place in ("MESH_FILES", each):
            if path := download(f"{base.rstrip('/')}/{place}/xmlmesh", f"desc{each}.gz", folder):
                return path
    raise NotFoundError(f"{base} has no desc{year}.gz, nor that of the year before or after.")


def mirbase_names(base: str, folder: Path) -> Path:
    """Fill the folder with the files that the current release has."""
    for name in mirbase.NEEDED_FILES:
        required(base, name, folder)
    for name in mirbase.OPTIONAL_FILES:
        download(base, name, folder)
    return folder


def required(base: str, name: str, folder: Path) -> Path:
    if path := download(base, name, folder):
        return path
    raise NotFoundError(f"{base} has no {name}.")


def download(base: str, name: str, folder: Path) -> Path | None:
    """None if there is no such file, which a server may also say with a web page and status 200."""
    url = f"{base.rstrip('/')}/{name}"
    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=TIMEOUT) as response:
            if response.status_code in (404, 410):
                return None
            if not response.is_success:
                raise UnavailableError(f"Cannot download {url}: HTTP {response.status_code}.")
            return _save(response, folder / name)
    except (httpx.InvalidURL, httpx.UnsupportedProtocol):
        raise BadInputError(f"{base} is not an http or https address.") from None
    except httpx.RequestError as error:
        raise UnavailableError(f"Cannot download {url}: {error}") from None


def _save(response: httpx.Response, path: Path) -> Path | None:
    chunks = response.iter_bytes(1 << 20)
    head = next(chunks, b"")
    if head.lstrip().startswith(b"<") and b"<html" in head.lower():
        return None
    with path.open("wb") as file:
        for chunk in chain([head], chunks):
            file.write(chunk)
            if file.tell() > MAX_BYTES:
                raise TooLargeError(
                    f"{path.name} is larger than the limit of {MAX_BYTES >> 30} GiB."
                )
    return path
