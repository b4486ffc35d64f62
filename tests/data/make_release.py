"""Stores this version's database and backup, which every later version must open.

Run it once for each release, and never again for that version:

    python -m tests.data.make_release

Every paper in them is invented.
"""

import json
import lzma
import tempfile
from importlib.metadata import version
from pathlib import Path

from mirwatch_cli import backups
from tests.support.library import Library
from tests.support.lived_in import lasting_facts, live_in

RELEASES = Path(__file__).with_name("releases")


def main():
    folder = RELEASES / version("mirwatch")
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as home:
        with Library(Path(home)) as library:
            live_in(library)
            facts = lasting_facts(library)
            backups.back_up_to(library.db, Path(home, "backup"))
        for name in ("mirwatch.db", "backup"):
            (folder / f"{name}.xz").write_bytes(lzma.compress(Path(home, name).read_bytes()))
    (folder / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")


if __name__ == "__main__":
    main()
