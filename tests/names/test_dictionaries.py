import pytest

from mirwatch.names import memo
from mirwatch.names.concept_mentions import ConceptDictionary, find_concepts
from mirwatch.names.concepts import ConceptVocabulary
from mirwatch.names.dictionaries import Finder
from mirwatch.names.disease_mentions import DiseaseDictionary, find_diseases
from mirwatch.names.disease_table import split
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.names.folding import fold

DISEASES, CONCEPTS = DiseaseVocabulary.bundled(), ConceptVocabulary.bundled()


def test_one_pass_finds_what_each_dictionary_finds_alone():
    text = "PTEN loss drives fibrosis, apoptosis and NSCLC tumours"
    both = Finder(DiseaseDictionary(DISEASES), ConceptDictionary(CONCEPTS)).find(text)
    assert both == [find_diseases(text, DISEASES), find_concepts(text, CONCEPTS)]
    assert [len(found) for found in both] == [3, 3]


def test_the_signs_lead_to_every_name_that_a_walk_from_each_word_finds():
    dictionary = DiseaseDictionary(DISEASES)
    an_ending = len(dictionary.signs()) - 1
    terms = [term for row in DISEASES.descriptors.values() for term in split(row.terms)]
    for term in terms:
        text = f" {term} "
        folded = fold(text)
        ends = [at for at, sign in enumerate(folded) if at and sign == " "]
        everywhere = [(an_ending, 0, end + 1) for end in ends]
        expected = {mention.id for mention in dictionary.read(text, folded, everywhere)}
        assert expected <= {mention.id for mention in find_diseases(term, DISEASES)}, term


@pytest.mark.parametrize("text", ["Graves' ophthalmopathy", "oesophageal varices", "TUMOURS"])
def test_signs_allow_for_apostrophes_and_british_spelling(text):
    assert [text[m.start : m.end] for m in find_diseases(text, DISEASES)] == [text]


def test_a_memo_computes_once_and_stays_bounded(monkeypatch):
    monkeypatch.setattr(memo, "_MOST_ENTRIES", 2)
    computed = []
    doubles = memo.Memo(lambda number: computed.append(number) or 2 * number)
    assert [doubles[number] for number in (1, 1, 2, 3)] == [2, 2, 4, 6]
    assert computed == [1, 2, 3]
    assert len(doubles) <= 2
