import csv
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mirwatch.names.mirna_groups import CLUSTERS
from mirwatch.names.mirna_mentions import find_mirnas
from mirwatch.names.mirnas import MirnaVocabulary

VOCABULARY = MirnaVocabulary.bundled()


def names(text):
    return " ".join(mention.name for mention in find_mirnas(text, VOCABULARY))


def members(text):
    return {member for mention in find_mirnas(text, VOCABULARY) for member in mention.members}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("microRNA (miRNA/miR)-19a", "miR-19a"),
        ("micro(mi)RNA-146a", "miR-146a"),
        ("miR\u221231\u20135p, miR\ufffd9 and microRNA\u00a0210", "miR-31-5p miR-9 miR-210"),
        ("lethal-7b and let-7 g", "let-7b let-7g"),
        ("miR-126* and miR-26a2*", "miR-126* miR-26a-2*"),
        ("miR1273g3p", "miR-1273g-3p"),
        ("miR-21KO mice and miR-155-/- mice", "miR-21 miR-155"),
        ("miR-149C>T and miR-146aG>C", "miR-149 miR-146a"),
        ("MIR1302-10", "miR-1302-10"),
        ("mmu-miR-344i, gga-miR-155, ath-MIR156a", "miR-344i gga-miR-155 ath-miR156a"),
        ("EBV miR-BART7 and miR-K5", "ebv-miR-BART7 kshv-miR-K12-5"),
        ("İ miR-21", "miR-21"),
    ],
)
def test_a_spelling_gives_its_normal_name(text, expected):
    assert names(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("miR-302a-c", "miR-302a miR-302b miR-302c"),
        ("miR-200bc/429", "miR-200b miR-200c miR-429"),
        ("miR-29a, b and c", "miR-29a miR-29b miR-29c"),
        ("miR-221/2", "miR-221 miR-222"),
        ("miR-9-1/2", "miR-9-1 miR-9-2"),
        ("miR-371-3", "miR-371 miR-373"),
        ("miR-30c, -30d and -520h", "miR-30c miR-30d miR-520h"),
        ("three miRNAs (31, 99a and 335)", "miR-31 miR-99a miR-335"),
        ("miR-21 (P < 0.01), -31 (P = 0.2) and -155", "miR-21 miR-31 miR-155"),
        ("let-7a, -7d and -125b", "let-7a let-7d miR-125b"),
        ("ebv-miR-BART1, -3 and -5", "ebv-miR-BART1 ebv-miR-BART3 ebv-miR-BART5"),
    ],
)
def test_shorthand_is_spelled_out(text, expected):
    assert names(text) == expected


@pytest.mark.parametrize(
    "after",
    [
        ", 24h later",
        " and 100 nM cisplatin",
        ", 2.5-fold",
        " and 122 other miRNAs",
        ", 27 (14%) were",
        " and 3'-UTR",
        " and 5-FU",
        "/c-Myc axis",
        ", a target of p53",
        " and 150 patients",
    ],
)
def test_doses_times_counts_and_words_do_not_continue_a_list(after):
    assert names(f"miR-34b{after}") == "miR-34b"


@pytest.mark.parametrize(
    "text",
    [
        "miRNA targets in miRTar",
        "miRNAs 21 to 23 nucleotides long",
        "miRNAs (30/49) and miRNAs (12 up, 9 down)",
        "miRNAs 24h after surgery",
        "the miRNA-3'UTR duplex",
        "MIR155HG, MIR4435-2HG and miR-205HG",
        "let 7 days pass",
        "Vladimir-2 and amiR-1",
        "the miRNA H19 axis",
    ],
)
def test_lookalikes_are_not_names(text):
    assert names(text) == ""


def test_each_item_has_its_own_span_and_the_prefix_of_the_first():
    text = "Both mmu-miR-200a, -200b/c fell."
    found = find_mirnas(text, VOCABULARY)
    assert [text[m.start : m.end] for m in found] == ["mmu-miR-200a", "200b", "c"]
    assert {m.species for m in found} == {"mmu"}


@pytest.mark.parametrize("text", ["miR-17-92", "miR-17∼92", "the miR-17 cluster", "miR-17/92"])
def test_a_cluster_links_to_its_members(text):
    assert members(text) == set(CLUSTERS["miR-17~92"])


def test_a_family_links_to_its_members_only_where_the_text_says_family():
    assert "miR-141" in members("the miR-200 family") == members("the miR-200s")
    assert {"miR-34c", "miR-429"} <= members("the miR-34 and miR-200 families")
    assert members("miR-200 and miR-17 fell in one family") == set()


def test_a_family_is_not_mistaken_for_a_cluster_with_its_number():
    assert members("the miR-34 family") == {"miR-34a", "miR-34b", "miR-34c"}
    assert "miR-93" in members("the miR-106b family")


@pytest.mark.parametrize(
    "text", ["miR-30d, -125b", "miR-449a/b", "miR-17 clustered with it", "miR-29 familial variants"]
)
def test_a_plain_list_or_a_similar_word_links_to_no_member(text):
    assert members(text) == set()


@given(st.lists(st.sampled_from(VOCABULARY.table.arms), min_size=1, max_size=5))
def test_listed_names_are_read_back_from_a_sentence(listed):
    assert names(f"We found hsa-{', '.join(listed)} in serum.") == " ".join(listed)


PIECES = (
    "miR|microRNAs|let|lin|hsa-|ath-|-|–|/|~|, | and | |(|)|*|.|\n|a|b|s|d|p|5p|0|1|3|7|17|92|371"
    "|BART|K12| cluster| family|İ|٣"
)


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES.split("|") + ["miR-"] * 8), max_size=14).map("".join))
def test_any_text_gives_ordered_spans_and_stable_names(text):
    found = find_mirnas(text, VOCABULARY)
    assert [m.start for m in found] == sorted(m.start for m in found)
    for mention in found:
        assert 0 <= mention.start < mention.end <= len(text)
        levels = VOCABULARY.levels(mention.name)
        assert VOCABULARY.levels(levels.arm) == levels
    assert VOCABULARY.resolve(text).reason


@pytest.mark.parametrize("unit", ["/22", ", -1", "1", "a", " ", "-", " (", " miR-1", "\ufffd"])
def test_long_repetitive_text_is_read_to_its_end(unit):
    text = f"cluster miR-21{unit * (30_000 // len(unit))}. miR-155"
    assert find_mirnas(text, VOCABULARY)[-1].name == "miR-155"


def test_every_reference_spelling_is_read(data):
    with (data / "cases/mirna-names.tsv").open(encoding="utf-8") as lines:
        cases = list(csv.DictReader(lines, delimiter="\t"))
    assert [names(case["text"]) for case in cases] == [case["ids"] or "" for case in cases]


@pytest.mark.parametrize("corpus", ["mirtex", "scai"])
def test_mentions_agree_with_the_annotated_corpora(data, corpus):
    right, recalled = [], []
    for line in (data / f"gold/mirna-mentions-{corpus}.jsonl").read_text("utf-8").splitlines():
        text, marked = (json.loads(line)[key] for key in ("text", "spans"))
        found = [(m.start, m.end) for m in find_mirnas(text, VOCABULARY)]
        recalled += [any(a < end and start < b for a, b in found) for start, end in marked]
        for start, end in found:
            hit = any(a < end and start < b for a, b in marked)
            inhibitor = re.search("anti|antago|inhibitor", text[max(0, start - 12) : end + 12])
            right += [hit] if hit or not inhibitor else []
    precision, recall = sum(right) / len(right), sum(recalled) / len(recalled)
    assert 2 * precision * recall / (precision + recall) >= 0.99
