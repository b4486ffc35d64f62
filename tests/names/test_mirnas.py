import csv

import pytest
from msgspec.structs import replace

from infra.vocab.build_mirnas import build
from mirwatch.names.mirna_groups import CLUSTERS, FAMILIES
from mirwatch.names.mirnas import MirnaVocabulary

VOCABULARY = MirnaVocabulary.bundled()


@pytest.mark.parametrize(
    ("name", "levels"),
    [
        ("miR-146a-5p", "miR-146a-5p miR-146a miR-146"),
        ("miR-203", "miR-203a miR-203a miR-203"),
        ("miR-203-3p", "miR-203a-3p miR-203a miR-203"),
        ("miR-213", "miR-181a miR-181a miR-181"),
        ("miR-21a-5p", "miR-21-5p miR-21 miR-21"),
        ("miR-16-1", "miR-16 miR-16 miR-16"),
        ("miR-16-1-5p", "miR-16-5p miR-16 miR-16"),
        ("miR-16-1-3p", "miR-16-1-3p miR-16 miR-16"),
        ("miR-21*", "miR-21* miR-21 miR-21"),
        ("miR-29", "miR-29 miR-29 miR-29"),
        ("let-7a-1", "let-7a let-7a let-7"),
        ("kshv-miR-K12-10a-3p", "kshv-miR-K12-10a-3p kshv-miR-K12-10a kshv-miR-K12-10"),
        ("ebv-miR-BHRF1-2-5p", "ebv-miR-BHRF1-2-5p ebv-miR-BHRF1-2 ebv-miR-BHRF1-2"),
    ],
)
def test_a_name_has_three_levels(name, levels):
    assert " ".join(VOCABULARY.levels(name)) == levels


def test_levels_are_idempotent():
    for name in (*VOCABULARY.table.arms, *VOCABULARY.table.renames):
        levels = VOCABULARY.levels(name)
        assert VOCABULARY.levels(levels.arm) == levels
        assert VOCABULARY.levels(levels.mirna) == (levels.mirna, levels.mirna, levels.family)
        assert VOCABULARY.levels(levels.family).family == levels.family


def test_every_human_name_resolves_to_itself():
    arms = VOCABULARY.table.arms
    assert [VOCABULARY.resolve(f"hsa-{arm}").levels.arm for arm in arms] == arms


@pytest.mark.parametrize(
    "text",
    [
        "hsa.miR.21.5p",
        "HSA_MIR_21_5P",
        '\ufeff "miR-21-5p"\u00a0',
        "mir 21 5p",
        "mimat0000076",
        "hsa-miR-21-5p|MIMAT0000076",
        "hsa-mir-21.hsa-miR-21-5p",
        "hsa-miR-21-5p_st",
        "hsa-miR-21-5p.1",
        "mmu-miR-21a-5p",
    ],
)
def test_any_usual_spelling_resolves(text):
    resolution = VOCABULARY.resolve(text)
    assert (resolution.input, resolution.levels.arm) == (text, "miR-21-5p")
    assert (resolution.level, resolution.listed, resolution.options) == ("arm", True, ())


@pytest.mark.parametrize("text", ["MIR203", "MIR203A", "MI0000283", "ENSG00000207568"])
def test_symbols_and_ids_resolve_to_the_current_name(text):
    assert VOCABULARY.resolve(text).levels.mirna == "miR-203a"


def test_the_reason_names_a_rename():
    assert VOCABULARY.resolve("miR-203").reason == "miR-203 now counts as miR-203a"


def test_a_family_number_is_ambiguous():
    resolution = VOCABULARY.resolve("miR-34")
    assert (resolution.level, resolution.options) == ("family", ("miR-34a", "miR-34b", "miR-34c"))


def test_of_two_names_the_first_is_taken_and_both_are_reported():
    resolution = VOCABULARY.resolve("miR-192-5p/215-5p")
    assert resolution.levels.arm == "miR-192-5p"
    assert resolution.options == ("miR-192-5p", "miR-215-5p")
    assert "took the first" in resolution.reason


def test_an_unlisted_name_is_kept_and_marked():
    resolution = VOCABULARY.resolve("miR-720")
    assert (resolution.levels.mirna, resolution.listed) == ("miR-720", False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("TP53", "not a miRNA"),
        ("miR-21-7p", "not a miRNA"),
        ("MIR17HG", "host gene"),
        ("MIMAT9999999", "does not list"),
        ("miR-21" * 100, "longer than"),
    ],
)
def test_what_is_not_understood_gets_its_cause(text, cause):
    resolution = VOCABULARY.resolve(text)
    assert resolution.levels is None
    assert cause in resolution.reason


def test_members_are_current_names_at_level_mirna():
    for group in (*CLUSTERS, *FAMILIES, "miR-34"):
        for member in VOCABULARY.members(group):
            assert VOCABULARY.is_listed(member)
            assert VOCABULARY.levels(member).mirna == member
    assert VOCABULARY.members("miR-21") == VOCABULARY.members("miR-548") == ()


def test_a_gene_has_its_mirna():
    assert VOCABULARY.mirna_of_gene(406881) == "let-7a"
    assert VOCABULARY.mirna_of_gene(7157) is None


def test_the_version_survives_storage_and_follows_the_content():
    assert MirnaVocabulary.from_bytes(VOCABULARY.to_bytes()).version == VOCABULARY.version
    assert MirnaVocabulary(replace(VOCABULARY.table, renames={})).version != VOCABULARY.version


def test_the_bundled_table_is_what_its_sources_give(data):
    assert build(data / "vocab").table == VOCABULARY.table


def test_every_name_in_real_result_tables_resolves(data):
    for path in (data / "lists").glob("*.csv"):
        _, *rows = csv.reader(path.read_text().splitlines())
        assert [row[0] for row in rows if not VOCABULARY.resolve(row[0]).levels] == []
