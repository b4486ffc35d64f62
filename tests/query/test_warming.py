"""What is worked out once for a model: shared between processes, and ahead of its users."""

from bisect import bisect_left

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mirwatch import counting
from mirwatch.snapshot import parts
from mirwatch.snapshot.columns import Names
from mirwatch_query import derived, warming
from tests.support.library import Library, paper

PAPERS = [paper(1, "miR-21 in glioma."), paper(2, "On miR-155.", "Glioma is common.")]
words = st.text("ab-é", max_size=5)


def in_title(library):
    return library.column("associations", "mirna", disease="glioma", strength="title")


def recounts(library):
    return sorted(library.runtime.archive.folder.glob("*+pairs*+crc*"))


@given(st.sets(words, max_size=150).map(sorted), st.lists(words))
def test_names_are_placed_as_in_a_sorted_list(names, asked):
    assert Names.of(names).places(asked) == [bisect_left(names, name) for name in asked]


def test_a_warmed_model_needs_no_recount_in_any_process(library, monkeypatch):
    warming.warm(library.add(*PAPERS).runtime)
    monkeypatch.delattr(counting, "count_pairs")

    with Library(library.runtime.settings.home) as other:
        assert in_title(other) == ["miR-21"]


def test_a_damaged_recount_is_made_again(library):
    in_title(library.add(*PAPERS))
    (file,) = recounts(library)
    size = file.stat().st_size
    file.unlink()
    file.write_bytes(bytes(size))

    with Library(library.runtime.settings.home) as other:
        assert in_title(other) == ["miR-21"]


def test_another_release_makes_its_own_recount(library, monkeypatch):
    in_title(library.add(*PAPERS))
    monkeypatch.setattr(derived, "_release", lambda: "99")

    with Library(library.runtime.settings.home) as other:
        in_title(other)

    assert len(recounts(library)) == 2


def test_a_recount_goes_with_its_model(library):
    in_title(library.add(*PAPERS))
    assert recounts(library)

    library.add(paper(3, "miR-9 in glioma."))

    assert not recounts(library)
    assert sorted(in_title(library)) == ["miR-21", "miR-9"]


def test_a_full_disk_does_not_fail_a_recount(library, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    library.add(*PAPERS)
    monkeypatch.setattr(parts, "write", full)

    assert in_title(library) == ["miR-21"]


@pytest.mark.parametrize("papers", [[], [paper(1, "Nothing of note.")], PAPERS])
def test_warming_changes_no_answer(library, papers):
    cold = library.add(*papers).ask("search", q="glioma")

    with Library(library.runtime.settings.home) as other:
        warming.warm(other.runtime)
        assert other.ask("search", q="glioma") == cold
