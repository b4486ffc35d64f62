"""The figures of docs/accuracy.md may rise, but not fall below these floors."""

import pytest

from benchmarks import accuracy

FLOORS = {
    accuracy.mentions: {"miRNA mentions, miRTex: F": 0.99, "miRNA mentions, SCAI: F": 0.99},
    accuracy.spellings: {"miRNA spelling cases: share right": 1.0},
    accuracy.disease_concepts: {"Diseases, CDR: F": 0.80},
    accuracy.link_recall: {"HMDD: link recall": 0.82},
    accuracy.direction: {"Direction: precision": 0.97, "Direction: coverage": 0.75},
}


@pytest.fixture(scope="module")
def bench(data):
    return accuracy.Bench(data)


@pytest.mark.parametrize("measure", FLOORS, ids=lambda measure: measure.__name__)
def test_accuracy_on_the_gold_standards_holds(bench, measure):
    figures = {figure.name: figure.value for figure in measure(bench)}
    for name, floor in FLOORS[measure].items():
        assert figures[name] >= floor, name


def test_diseases_agree_with_the_indexers_more_often_than_a_plain_dictionarys(bench):
    for figure in accuracy.against_indexers(bench):
        assert figure.value >= figure.target, figure.name
