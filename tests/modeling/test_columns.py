from hypothesis import given
from hypothesis import strategies as st

from mirwatch.snapshot.columns import Names, unite


@given(st.lists(st.sets(st.text("abß𝛼", max_size=2)), min_size=1, max_size=4))
def test_united_names_are_the_sorted_union_and_each_part_finds_its_own(sets):
    parts = [Names.of(sorted(names)) for names in sets]

    united, codes = unite(parts)

    assert united.all == sorted(set().union(*sets))
    assert [[united[code] for code in each] for each in codes] == [part.all for part in parts]
