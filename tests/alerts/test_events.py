"""Which events a watch gets, and that it gets each once."""

import random
from datetime import date

import pytest
from msgspec.structs import replace

from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch.records import Heading, Richness, Standing
from mirwatch.store import backlog, changes, events, following, papers, vocab, watch_cursor
from mirwatch.store.following import Following
from mirwatch.store.papers import Arrival
from mirwatch_alerts import recording, significance
from mirwatch_modeling.publishing import refresh
from mirwatch_tagging.backlog import tag_batch
from tests.alerts.watching import Watcher, study
from tests.support.invented import invent
from tests.support.library import Library, paper


def publish_unheard(library, *new):
    """A model that the alerts service sleeps through."""
    papers.save(library.db, new, Arrival.POLL)
    while tag_batch(library.runtime):
        pass
    refresh(library.runtime)


def revised(old, **fields):
    return replace(old, version=old.version + 1, **fields)


def test_lists_match_any_item_and_the_parts_must_all_match(watcher):
    topics = {
        "arm": ({"mirna": ["hsa-miR-21-5p"]}, [1]),
        "mirna": ({"mirna": ["MIR21"]}, [1, 2]),
        "family": ({"mirna": ["miR-34"]}, [3, 4]),
        "cluster": ({"mirna": ["miR-17-92 cluster"]}, [5]),
        "descendants": ({"disease": ["glioma"]}, [1, 3, 6]),
        "both": ({"mirna": ["miR-21", "miR-34b"], "disease": ["asthma", "melanoma"]}, [2, 4]),
        "plural": ({"text": "zebrafish embryo"}, [4]),
        "all three": ({"mirna": "miR-34", "disease": "neoplasms", "text": "PTEN"}, [3]),
    }
    ids = {name: watcher.start(**fields) for name, (fields, _) in topics.items()}
    watcher.poll(
        study("miR-21-5p", "glioblastoma", pmid=1),
        study("miR-21-3p", "asthma", pmid=2, abstract="We used zebrafish. An embryo died."),
        study("miR-34a", "glioma", pmid=3, abstract="It targets PTEN."),
        study("miR-34b", "melanoma", pmid=4, abstract="We used zebrafish embryos."),
        study("miR-19b", "asthma", pmid=5),
        paper(6, "MicroRNAs in glioma: a review."),
    )

    told = {name: sorted(watcher.pmids(watch, "paper")) for name, watch in ids.items()}
    assert told == {name: pmids for name, (_, pmids) in topics.items()}


def test_a_watch_and_its_preview_find_the_papers_that_evidence_lists(watcher):
    texts = ["exosomes", "apoptosis", "serum; glioma", "miR-21 hypoxia", '"tissue"']
    topics = [{"text": text, "mirna": ["miR-21", "miR-155", "miR-20a"]} for text in texts]
    topics += [{"mirna": ["miR-21", "miR-34a"], "disease": [x]} for x in ("neoplasms", "asthma")]
    watcher.library.add(paper(999, "MicroRNAs in hypoxia.", year=2000))  # now read as a disease
    ids = [watcher.start(**topic) for topic in topics]
    rng = random.Random(1)
    watcher.poll(*(invent(rng, n, year=2020, standing=Standing.SOUND) for n in range(1, 200)))

    for topic, watch in zip(topics, ids, strict=True):
        asked = {"term": topic["text"]} if "text" in topic else {"disease": topic["disease"][0]}
        listed = watcher.library.column("evidence", "pmid", mirna=topic["mirna"], limit=0, **asked)
        assert sorted(watcher.pmids(watch, "paper")) == sorted(set(listed)) != []
        preview = watcher.preview_watch(**topic)
        assert preview["total"] == len(set(listed))
        assert [row["pmid"] for row in preview["rows"]] == sorted(set(listed))[::-1][:20]


def test_a_new_paper_comes_with_its_best_sentence_and_direction(watcher):
    watch = watcher.start(mirna="miR-21", disease="glioma")
    finding = "miR-21 was upregulated in glioma."
    watcher.poll(paper(1, "A survey.", f"We measured miR-21. {finding} More work is needed."))

    [event] = watcher.told(watch, "paper")
    assert (event["sentence"], event["direction"], event["title"]) == (finding, "up", "A survey.")


def test_a_stored_paper_is_reported_when_indexing_makes_it_match_and_never_again(watcher):
    old, known = paper(1, "miR-21 in cells.", year=2009), study("miR-21", year=2008)
    watcher.library.add(old, known)
    watch = watcher.start(mirna="miR-21", disease="glioma")
    indexed = revised(old, headings=(Heading("D005910", "Glioma"),))

    watcher.poll(indexed, revised(known, abstract="A corrected abstract."))
    watcher.library.add(indexed, old)
    watcher.poll(unindexed := revised(indexed, headings=()))
    watcher.poll(revised(unindexed, headings=indexed.headings))

    assert watcher.pmids(watch) == [1]


def test_old_papers_a_backfill_and_a_retag_are_no_news(watcher):
    library, watch = watcher.library, watcher.start(mirna=["miR-21", "miR-155"])
    library.add(*(study("miR-21", year=2010) for _ in range(9)))
    library.add(study("miR-21", "asthma", year=2011, standing=Standing.RETRACTED))
    library.add(study("miR-155", year=date.today().year), arrival=Arrival.BACKFILL)
    papers.save(library.db, [first := study("miR-155", "asthma", year=2012)], Arrival.IMPORT)
    library.add(revised(first, abstract="An update file came before the tagger did."))
    with library.db.write() as connection:
        backlog.add_all(connection)
    library.add(recent := study("miR-21", year=date.today().year - 1))

    assert watcher.pmids(watch) == [recent.pmid]


def test_the_full_records_of_old_citations_are_no_news_unless_one_is_retracted(watcher):
    full = [study("miR-21", "cells", headings=(Heading("D005910", "Glioma"),)) for _ in range(3)]
    watcher.library.add(*(replace(each, headings=(), richness=Richness.CITATION) for each in full))
    watch = watcher.start(mirna="miR-21", disease="glioma")

    watcher.library.add(replace(full[0], standing=Standing.RETRACTED), *full[1:])

    assert [(x["kind"], x["pmid"]) for x in watcher.told(watch)] == [("retraction", full[0].pmid)]


def test_a_renamed_mirna_keeps_matching_and_the_update_floods_nobody(watcher):
    library = watcher.library
    watcher.poll(study("miR-9901"))
    watch = watcher.start(mirna="miR-9901")
    table = MirnaVocabulary.bundled().table
    renamed = replace(table, renames=table.renames | {"miR-9901": "miR-9902"})
    vocab.install(library.db, MirnaVocabulary(renamed))
    library.catch_up()
    watcher.poll(new := study("miR-9902"))

    assert watcher.pmids(watch) == [new.pmid]


def test_only_the_first_paper_on_a_pair_is_a_new_link(watcher):
    watcher.library.add(study("miR-21", "glioblastoma"))
    watcher.library.add(study("miR-155", "asthma", standing=Standing.RETRACTED))
    pairs = watcher.start(mirna=["miR-21", "miR-155"], disease=["glioma", "asthma"])
    open_ended = watcher.start(mirna="miR-155")
    first, second = study("miR-155", "glioblastoma"), study("miR-155", "glioma")
    watcher.poll(study("miR-21", "glioma"), study("miR-155", "asthma"), first, second)

    def links(watch):
        return [(x["pmid"], x["mirna"], x["disease"]) for x in watcher.told(watch, "new_link")]

    assert links(pairs) == [(first.pmid, "miR-155", "Glioma")]
    assert links(open_ended) == [(first.pmid, "miR-155", "Glioblastoma")]


@pytest.mark.parametrize("database_kind", ["sqlite", "postgresql"])
def test_a_new_link_waits_for_the_backfill_which_may_hold_an_earlier_one(watcher):
    def backfill(**progress):
        with watcher.library.db.write() as connection:
            following.put(connection, Following(backfill_total=2, **progress))

    watch = watcher.start(disease="glioma")
    backfill()
    watcher.poll(study("miR-21"), first := study("miR-155"))
    assert [event["kind"] for event in watcher.told(watch)] == ["paper", "paper"]

    watcher.library.add(study("miR-21", pmid=7), arrival=Arrival.BACKFILL)
    backfill(complete=True)
    watcher.library.catch_up()
    assert watcher.pmids(watch, "new_link") == [first.pmid]

    watcher.poll(study("miR-210"))
    assert watcher.told(watch)[-1]["summary"] == "The first paper to link miR-210 and Glioma."


def test_a_paper_against_a_well_supported_direction_is_a_contradiction(watcher):
    earlier = [("miR-21", "upregulated")] * 4 + [("miR-155", "upregulated")] * 2
    earlier += [("miR-210", "upregulated")] * 3 + [("miR-210", "downregulated")] * 2
    watcher.library.add(*(study(mirna, change=change) for mirna, change in earlier))
    watch = watcher.start(disease="glioma")
    against = [study(mirna, change="downregulated") for mirna in ("miR-21", "miR-155", "miR-210")]
    watcher.poll(*against, study("miR-21", change="upregulated"))

    [event] = watcher.told(watch, "contradiction")
    assert event["pmid"] == against[0].pmid
    assert "4 of 4 earlier papers" in event["summary"]


def test_a_concern_and_then_a_retraction_are_each_told_with_the_support_that_remains(watcher):
    doubted, *others = [study("miR-21", year=2005) for _ in range(3)]
    watcher.library.add(doubted, *others, unrelated := study("miR-155"))
    watch = watcher.start(mirna="miR-21", disease="glioma")

    watcher.poll(doubted := revised(doubted, standing=Standing.CONCERN))
    blanked = revised(doubted, standing=Standing.RETRACTED, title="Withdrawn: a microRNA study.")
    watcher.poll(blanked, revised(unrelated, standing=Standing.RETRACTED))
    watcher.poll(paper(9, "Retraction notice.", standing=Standing.NOTICE, retracts=(doubted.pmid,)))

    concern, retraction = watcher.told(watch)
    assert (concern["kind"], concern["concern"]) == ("retraction", True)
    assert (retraction["pmid"], retraction["retracted"]) == (doubted.pmid, True)
    assert retraction["summary"].endswith("remains: 2 papers on miR-21 and Glioma.")


def test_a_pair_becomes_significant_once_however_its_q_value_hovers(watcher):
    def q_value():
        [row] = library.rows("associations", mirna="miR-155", disease="asthma")
        return row["q_value"]

    library = watcher.library
    library.add(*(study("miR-21") for _ in range(12)), study("miR-155", "asthma"))
    watch = watcher.start(mirna="miR-155", disease="asthma")
    while q_value() >= significance.ENTRY:
        assert watcher.told(watch, "significant") == []
        watcher.poll(tipping := study("miR-155", "asthma"))
    latecomer = watcher.start(mirna="miR-155", disease="asthma")
    while q_value() < significance.ENTRY:
        watcher.poll(study("miR-21", "asthma"))
    assert q_value() < significance.EXIT
    while q_value() >= significance.ENTRY:
        watcher.poll(study("miR-155", "asthma"))

    assert watcher.pmids(watch, "significant") == [tipping.pmid]
    assert watcher.told(latecomer, "significant") == []


def test_a_watch_hears_nothing_from_before_it_was_made_or_while_it_was_paused(watcher):
    library, heard = watcher.library, [study("miR-21"), study("miR-21")]
    publish_unheard(library, study("miR-21"))
    watch = watcher.start(mirna="miR-21")
    publish_unheard(library, heard[0])
    watcher.edit_watch(watch, paused=True)
    publish_unheard(library, study("miR-21"))
    watcher.edit_watch(watch, paused=False)
    watcher.poll(heard[1])

    assert watcher.pmids(watch) == [each.pmid for each in heard]


def test_skipping_models_changes_no_event(tmp_path):
    def history(name, publish):
        rng = random.Random(3)
        with Library(tmp_path / name) as library:
            watcher = Watcher(library.catch_up())
            ids = [watcher.start(mirna=["miR-21", "miR-34"]), watcher.start(disease="neoplasms")]
            for version in range(1, 7):
                pmids = sorted(rng.sample(range(1, 120), 40))
                publish(library, *(invent(rng, n, version=version) for n in pmids))
            library.catch_up()
            told = (event for watch in ids for event in watcher.told(watch))
            return [(x["kind"], x["pmid"], x["mirna"]) for x in told if x["kind"] != "significant"]

    each = history("each", lambda library, *new: library.add(*new, arrival=Arrival.POLL))
    assert history("skipped", publish_unheard) == each
    assert {kind for kind, _, _ in each} >= {"paper", "new_link", "retraction"}


@pytest.mark.parametrize("database_kind", ["sqlite", "postgresql"])
def test_a_failed_write_or_a_rival_worker_neither_loses_nor_doubles_an_event(watcher, monkeypatch):
    library, watch = watcher.library, watcher.start(text="tissues")
    publish_unheard(library, new := study("miR-21"))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(events, "add", lambda *_: 1 / 0)
        library.catch_up()

    def overtaken(*arguments):
        outcome = read(*arguments)
        monkeypatch.undo()
        recording.record_events(library.runtime)
        return outcome

    read = recording.find_events
    monkeypatch.setattr(recording, "find_events", overtaken)
    library.catch_up()
    assert watcher.pmids(watch) == [new.pmid]


def test_the_change_log_waits_for_alerts_only_while_there_is_a_watch(watcher):
    def log_after_six_models():
        for _ in range(6):
            publish_unheard(watcher.library, study("miR-21"))
        with watcher.library.db.read() as connection:
            assert watch_cursor.get(connection).change == 0
            return len(changes.after(connection, 0))

    assert log_after_six_models() == 3
    watch = watcher.start(text="tissues")
    assert log_after_six_models() == 7
    watcher.library.catch_up()
    assert len(watcher.told(watch)) == 6


def test_old_events_expire_unless_they_are_owed_and_do_not_come_back(tmp_path):
    with Library(tmp_path, event_expiry_days=1e-9) as library:
        watcher = Watcher(library.catch_up())
        plain, owed = (watcher.start(text="tissues", email=x) for x in ("", "lab@example.org"))
        watcher.poll(first := study("miR-21"))
        watcher.poll(second := revised(first, title="miR-21 in cells."))
        assert (watcher.pmids(plain), watcher.pmids(owed)) == ([], [first.pmid])

        library.runtime.settings = library.runtime.settings.model_copy(
            update={"event_expiry_days": 1}
        )
        watcher.poll(revised(second, title=first.title))
        assert watcher.pmids(plain) == []
