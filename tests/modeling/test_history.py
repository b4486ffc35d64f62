"""Incremental equals batch: the central property."""

import random
from datetime import date, timedelta
from itertools import count

import msgspec
import pytest

from mirwatch.store import papers
from mirwatch_modeling import building, segments
from tests.support.invented import DISEASES, WORDS, invent
from tests.support.library import Library, paper

QUESTIONS = [
    *(("associations", {"level": level}) for level in ("arm", "mirna", "family")),
    ("associations", {"panel": "nci20"}),
    ("associations", {"strength": "sentence"}),
    ("associations", {"source": "mesh"}),
    *(("search", {"q": text, "method": "lsi"}) for text in WORDS[:3]),
    *(("search", {"q": text}) for text in [*WORDS[:2], *DISEASES[:2]]),
    *(("evidence", {"term": word}) for word in WORDS[:3]),
    ("evidence", {"disease": "Neoplasms"}),
    ("similar", {"mirna": "miR-21"}),
    ("terms", {"mirna": "miR-155"}),
]


def answers(library):
    found = [library.ask(name, limit=0, **params) for name, params in QUESTIONS]
    return [(each["model"]["papers"], each["rows"], each["notes"]) for each in found]


@pytest.mark.parametrize("database_kind", ["sqlite", "postgresql"])
@pytest.mark.parametrize("seed", range(3))
def test_any_history_ends_in_the_answers_of_a_clean_build(library, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(building, "BATCH_PAPERS", 12)
    monkeypatch.setattr(segments, "SEGMENT_PAPERS", 25)
    rng = random.Random(seed)
    final, unused, limits = {}, iter(range(1, 10_000)), set()
    days = (date(2020, 1, 1) + timedelta(n) for n in count())
    with Library(tmp_path / "clean") as clean:
        for breadth in (2, 15, 15, 1, 1, 1, 9):
            for _ in range(rng.randint(1, 3)):  # several changes may pile up before a refresh
                day = str(next(days))
                revised = rng.sample(sorted(final), len(final) // 2)
                pmids = [*revised, *(next(unused) for _ in range(rng.randint(1, 12)))]
                batch = [invent(rng, pmid, breadth=breadth, revised=day) for pmid in pmids]
                papers.save(library.db, batch, papers.Arrival.POLL)
                final |= {each.pmid: each for each in batch}
                deleted = rng.sample(sorted(final), len(final) // 6)
                papers.delete_as_of(library.db, dict.fromkeys(deleted, 1), "")
                final = {pmid: each for pmid, each in final.items() if pmid not in deleted}
            limits.add(library.catch_up().model.lsi.outlier_limit)

        assert len(limits) > 1, "the history should move the outlier limit"
        assert answers(library) == answers(clean.add(*final.values()))


@pytest.mark.parametrize(
    "titles",
    [
        [],
        ["miR-21 in glioma"],
        ["miR-21 and miR-155 in glioma"],
        ["miR-21 in glioma", "miR-155 in asthma"],
        ["MicroRNAs."],
    ],
)
def test_zero_one_or_two_papers_make_a_model(library, titles):
    library.add(*(paper(pmid, title) for pmid, title in enumerate(titles, 1)))

    found = answers(library)

    assert {counted for counted, _, _ in found} == {len(titles)}
    assert b"null" not in msgspec.json.encode(
        [row.get("score", 0) for _, rows, _ in found for row in rows]
    )
    linked = library.column("associations", "mirna", disease="glioma")
    assert linked == (sorted(w for w in titles[0].split() if "miR-" in w) if titles else [])


def test_deleting_every_paper_leaves_an_empty_model(library):
    library.add(paper(1, "miR-21 in glioma"), paper(2, "miR-155 in asthma"))

    papers.delete_as_of(library.db, {1: 1, 2: 1}, "")

    assert not any(rows for _, rows, _ in answers(library.catch_up()))


def test_an_unchanged_paper_causes_no_new_model(library):
    version = library.add(paper(1, "miR-21 in glioma")).model.manifest.version

    library.add(paper(1, "miR-21 in glioma", revised="2026-01-01"))

    assert library.model.manifest.version == version
