import gzip

import msgspec
import pytest

from infra.vocab import build_concepts
from mirwatch.names.concept_mentions import find_concepts
from mirwatch.names.concepts import ConceptVocabulary

VOCABULARY = ConceptVocabulary.bundled()


def labels(text):
    return [VOCABULARY.label(mention.id) for mention in find_concepts(text, VOCABULARY)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PTEN, Pten and p53", ["PTEN", "PTEN", "TP53"]),
        ("Bcl-2, IL‑6 and MMP9-dependent", ["BCL2", "IL6", "MMP9"]),
        ("TGF-β1 or TGF-beta1, c-Met, E-cadherin", ["TGFB1", "TGFB1", "MET", "CDH1"]),
        ("TGF-b, PPARδ and HNF4α", ["TGFB1", "PPARD", "HNF4A"]),
        ("programmed cell death 4 and programmed cell death", ["PDCD4", "cell death"]),
        ("macrophage migration inhibitory factor", ["MIF"]),
        ("ERα and β-cell proliferation", ["ESR1", "cell proliferation"]),
        ("ZEB1-AS1 and ZEB1", ["ZEB1-AS1", "ZEB1"]),
        ("Apoptosis, ferroptosis, invasion", ["apoptosis", "ferroptosis", "invasion"]),
        ("epithelial-to-mesenchymal transition (EMT)", ["epithelial-mesenchymal transition"] * 2),
        ("chemoresistance and Notch signalling", ["drug resistance", "Notch signaling"]),
        ("smooth muscle cell proliferation", ["smooth muscle cell proliferation"]),
    ],
)
def test_genes_and_processes_are_found_as_biologists_write_them(text, expected):
    assert labels(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The impact of REST was met. A set of mice rest.",
        "A549, THP-1, Huh7, MCF-7 and HK-2 cells",
        "HCCs, CAD, ERA, PAH and MSC",
        "the MTT assay, with cAMP and GAPDH, after CCl(4)",
        "MIR21 and MIRLET7A1",
        "growth, regulation and gene expression by reverse transcription",
        "CD44+ cells",
    ],
)
def test_words_cell_lines_assays_and_vacuous_processes_are_not_concepts(text):
    assert labels(text) == []


def test_offsets_count_characters_after_any_script():
    text = "细胞 😀 İ NF-κB drives autophagy"
    spans = [text[m.start : m.end] for m in find_concepts(text, VOCABULARY)]
    assert spans == ["NF-κB", "autophagy"]


@pytest.mark.parametrize(
    ("query", "label", "kind"),
    [
        ("p53", "TP53", "gene"),
        (" pten ", "PTEN", "gene"),
        ("MET", "MET", "gene"),
        ("HGNC:11998", "TP53", "gene"),
        ("emt", "epithelial-mesenchymal transition", "process"),
        ("Drug Resistance", "drug resistance", "process"),
    ],
)
def test_a_whole_query_finds_its_concept(query, label, kind):
    found = VOCABULARY.find(query)
    assert (VOCABULARY.label(found), VOCABULARY.kind(found)) == (label, kind)


@pytest.mark.parametrize("query", ["", "met", "impact", "p53 in glioma"])
def test_other_queries_find_nothing(query):
    assert VOCABULARY.find(query) is None


def test_the_bundled_table_is_what_the_sources_give(data):
    built = msgspec.json.encode(build_concepts.build(data / "vocab"))
    assert gzip.decompress(build_concepts.TABLE.read_bytes()) == built
