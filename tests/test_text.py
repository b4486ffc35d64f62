from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mirwatch.text import sentence_starts, terms, terms_by_sentence


def sentences(text):
    return [text[a:b].strip() for a, b in pairwise([*sentence_starts(text), len(text)])]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The role of miR-21 in Glioma.", "role mir-21 glioma"),
        ("PI3K/AKT (and NM_0123)", "pi3k akt nm_0123"),
        ("miR‑21 and TGF–β", "mir-21 tgf-β"),
        ("Alzheimer's, or Parkinson’s disease", "alzheimer parkinson disease"),
        ("pre- and post-natal -- growth—arrest", "pre post-natal growth arrest"),
        ("hepatitis C and hepatitis B", "hepatitis c hepatitis b"),
        ("type 2 diabetes in 1200 adults", "type 2 diabetes adults"),
        ("ﬁbrosis\u00a0in Sjo\u0308gren", "fibrosis sjögren"),
        ("of the", ""),
    ],
)
def test_terms_are_lower_case_words_without_stop_words(text, expected):
    assert terms(text) == expected.split()


def test_a_query_gives_the_same_terms_in_any_case():
    assert terms("CROHN'S") == terms("Crohn's disease")[:1] == ["crohn"]


def test_the_title_is_one_sentence_whatever_it_holds():
    assert sentences("Why? A study. Part 2\nIt rose.") == ["Why? A study. Part 2", "It rose."]


@pytest.mark.parametrize(
    "expected",
    [
        ["It rose (P < 0.05).", "miR-21 fell.", "p53 did not.", "let-7 did."],
        ["Tumours vs. Controls differ, e.g. Fig. 2.", "E. coli grew."],
        ["It grew in cells.", '"Why?"', "RESULTS: None."],
        ["Lee et al. (2010) saw it."],
    ],
)
def test_sentences_end_at_stops_but_not_at_abbreviations(expected):
    assert sentences("Title\n" + " ".join(expected)) == ["Title", *expected]


def test_a_lost_space_after_a_stop_still_ends_the_sentence():
    assert sentences("T\nIt rose.Then it fell.") == ["T", "It rose.", "Then it fell."]


@pytest.mark.parametrize("text", ["", "\n", "A title\n", "A title\n  "])
def test_a_text_with_no_abstract_has_one_sentence(text):
    assert sentence_starts(text) == [0]


@given(st.text(alphabet=" .?\n)Aab1é"))
def test_sentences_start_in_order_inside_the_text(text):
    starts = sentence_starts(text)
    assert starts == sorted(set(starts))
    assert all(not text[start].isspace() for start in starts[1:])


@given(st.lists(st.text(alphabet=" .-'\x7fAbs1β"), min_size=1))
def test_terms_by_sentence_are_each_sentences_terms(parts):
    assert terms_by_sentence(parts) == [terms(part) for part in parts]
