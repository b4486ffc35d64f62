import pytest

from mirwatch.errors import BadInputError
from mirwatch.names.mirna_mentions import find_mirnas
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch.records import Heading, Paper
from mirwatch_tagging.species import check_species, of_species

VOCABULARY = MirnaVocabulary.bundled()


def kept(title, abstract="", species="mammals", mesh=()):
    headings = tuple(Heading("", name) for name in mesh)
    paper = Paper(pmid=1, title=title, abstract=abstract, headings=headings)
    mentions = of_species(find_mirnas(paper.text, VOCABULARY), paper, VOCABULARY, species)
    return [mention.name for mention in mentions]


def test_a_paper_that_names_no_organism_is_mammalian():
    assert kept("miR-21 and miR-720 after a transplant") == ["miR-21", "miR-720"]


def test_a_fly_paper_stays_out_though_it_nods_at_humans():
    assert kept("miR-184 in Drosophila", "In flies it is needed. Humans have it too.") == []


def test_a_human_paper_stays_in_though_it_nods_at_worms():
    assert kept("let-7 in lung cancer", "Like lin-4, it was found in C. elegans.") == ["let-7"]


def test_a_lone_nod_at_plants_decides_nothing():
    assert kept("miR-196 and HOXB8", "Animals and plants have miRNAs.") == ["miR-196"]


def test_mesh_decides_where_the_text_is_silent():
    assert kept("miR-1 shapes muscle", mesh=["Caenorhabditis elegans"]) == []
    assert kept("miR-1 shapes muscle", mesh=["Zebrafish", "Mice"]) == ["miR-1"]


def test_plant_mirnas_and_spike_ins_stay_out_of_a_human_paper():
    assert kept("MIR168a, cel-miR-39 and miR-16 in human serum") == ["miR-16"]


def test_a_foreign_prefix_speaks_for_the_bare_name():
    assert kept("gga-miR-155 rises", "Then miR-155 falls.") == []


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("EBV miR-BART7 and miR-21", ["ebv-miR-BART7", "miR-21"]),
        ("miR-K12-11 in lymphoma", ["kshv-miR-K12-11"]),
        ("HSV-1 makes miR-H2", ["hsv1-miR-H2"]),
        ("HSV-2 makes miR-H2", ["hsv2-miR-H2"]),
        ("We call our construct miR-M2", []),
    ],
)
def test_a_viral_mirna_ends_up_under_its_prefix(title, expected):
    assert kept(title) == expected


def test_human_leaves_out_other_mammals_and_viruses():
    assert kept("miR-21 in mice", species="human") == []
    assert kept("miR-21 in mice and patients", species="human") == ["miR-21"]
    assert kept("hsa-miR-1, mmu-miR-9 and miR-BART7", species="human") == ["miR-1"]


def test_a_code_picks_its_own_species():
    assert kept("miR-21 in mice", species="mmu") == ["miR-21"]
    assert kept("miR-21 in rats", species="mmu") == []
    assert kept("miR156a and osa-miR172 in Arabidopsis", species="ath") == ["ath-miR156a"]
    assert kept("lin-4 and miR-21 in C. elegans", species="cel") == ["cel-lin-4"]
    assert kept("miR-BART7 and miR-21", species="ebv") == ["ebv-miR-BART7"]


def test_an_unknown_species_is_refused():
    for species in ("mammals", "human", "mmu", "ath"):
        check_species(species)
    with pytest.raises(BadInputError, match=r"'mouse'.*mmu"):
        check_species("mouse")
