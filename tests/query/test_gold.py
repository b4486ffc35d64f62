import pytest

from mirwatch.errors import BadInputError
from mirwatch.store import vocab
from mirwatch_query.evaluation.gold import Pair, resolve
from mirwatch_query.evaluation.gold_files import Entry, read

ROWS = [("hsa-mir-21", "Glioma", 18591254, 2008), ("hsa-let-7a-1", "Asthma", 20630862, 2010)]
LAYOUTS = {
    "HMDD 2": ("", "7\t{0}\t{1}\t{2}\tIt is raised."),
    "HMDD 3": ("category\tmir\tdisease\tpmid\tdescription", "genetics\t{0}\t{1}\t{2}\tRaised."),
    "HMDD 4": ("code\tPMID\tmiRNA\tdisease\tdescription", "other\t{2}\t{0}\t{1}\tRaised."),
    "AllEntries": ("", "{0}\t{1}\tup-regulated\tmicroarray\t{3}\tA title."),
    "miR2Disease": ("miRNA\tDOID\tDisease\tYears\tPMID", "{0}\t3070\t{1}\t{3}\t{2}"),
    "a title above": ("Our pairs\n\nmiRNA name;Disease;PubMed ID", "{0};{1};PMID: {2}"),
    "R": ('"mirna","disease"', '"1","{0}","{1}"'),
}


@pytest.mark.parametrize(("header", "row"), LAYOUTS.values(), ids=LAYOUTS)
def test_each_layout_gives_its_pairs_and_what_it_has_of_their_dates(header, row):
    text = "\n".join([header, *(row.format(*each) for each in ROWS)])

    assert read(text.encode()) == [
        Entry(mirna, disease, pmid * ("{2}" in row), year * ("{3}" in row))
        for mirna, disease, pmid, year in ROWS
    ]


@pytest.mark.parametrize(
    "cell", ["18,591,254", "18 591 254", "1.8591254E+07", "18591254.0", "20630862, 18591254"]
)
def test_a_pmid_is_read_however_a_spreadsheet_shows_it(cell):
    assert read(f"mir\tdisease\tpmid\nmiR-21\tglioma\t{cell}".encode())[0].pmid == 18591254


def test_a_mesh_id_is_preferred_to_the_name_beside_it():
    entries = read(b"mir,disease,mesh\nmiR-21,Brain tumour,D005910\nmiR-9,Asthma,NA\n")

    assert [entry.disease for entry in entries] == ["D005910", "Asthma"]


@pytest.mark.parametrize(
    "first_half", ["It is raised in", "It is raised in\t\t", "It is\nraised in"]
)
def test_a_row_broken_in_its_description_is_mended(first_half):
    text = (
        "miRNA\tDisease\tDescription\tYears\tPMID\n"
        f"miR-21\tglioma\t{first_half}\ntumours.\t2008\t18591254\t\t\n"
        "miR-9\tasthma\t\t\t\nmiR-1\tstroke\tLow.\t2009\t19000001\n"
    )

    assert read(text.encode()) == [
        Entry("miR-21", "glioma", 18591254, 2008),
        Entry("miR-9", "asthma"),
        Entry("miR-1", "stroke", 19000001, 2009),
    ]


@pytest.mark.parametrize("text", ["", "mirna,disease\n", "gene,fold\nTP53,2\n", "miR-21,2.5\n"])
def test_a_file_without_pairs_is_told_what_it_needs(text):
    with pytest.raises(BadInputError, match="column headed `mirna`"):
        read(text.encode())


def test_names_are_resolved_and_every_other_row_is_accounted_for(db):
    entries = [
        Entry("hsa-mir-203", "gastric cancer (stomach cancer)"),
        Entry("hsa-mir-16-1", "D005910", 5, 2001),
        Entry("miR-21", "Blue moon fever"),
        Entry("TP53", "glioma"),
        Entry("miR-21", ""),
    ]

    gold = resolve(entries, vocab.current(db))

    assert gold.pairs == [
        Pair("miR-203a", "D013274", "gastric cancer (stomach cancer)", 0, 0),
        Pair("miR-16", "D005910", "glioma", 5, 2001),
        Pair("miR-21", None, "blue moon fever", 0, 0),
    ]
    assert (gold.incomplete, gold.unknown_mirnas) == (1, {"TP53": 1})
    assert gold.unknown_diseases == {"Blue moon fever": 1}


def test_mir2disease_loses_no_row_to_its_broken_lines(data):
    content = (data / "gold" / "mir2disease.txt").read_bytes()

    entries = [entry for entry in read(content) if entry.mirna.startswith("hsa-")]

    assert len(entries) == sum(line.startswith(b"hsa-") for line in content.splitlines())
    assert sum(entry.year > 0 for entry in entries) > 0.99 * len(entries)
