"""Invented papers in which groups of miRNAs have a theme each, and slow readings of them."""

import random
from functools import cache

import numpy as np

from mirwatch.names.vocabularies import Vocabularies
from mirwatch.records import Standing
from tests.support.library import paper
from tests.support.tagging import tag_paper

THEMES = {
    "liver": ("hepatitis C", "lipid metabolism", "ABCA1", "liver sinusoid bile portal"),
    "heart": ("heart failure", "angiogenesis", "GATA4", "cardiac troponin ventricle atrium"),
    "brain": ("Alzheimer disease", "autophagy", "BACE1", "neuron cortex dendrite synapse"),
    "skin": ("melanoma", "senescence", "BRAF", "pigment sunlight dermis tanning"),
}
GROUPS = {
    theme: [f"miR-{number}" for number in numbers]
    for theme, numbers in {
        "liver": (122, 370, 375, 107, 192, 194, 215, 217),
        "heart": (206, 210, 214, 221, 222, 223, 224, 296),
        "brain": (124, 128, 132, 134, 137, 138, 139, 212),
        "skin": (141, 143, 144, 145, 149, 150, 205, 211),
    }.items()
}
COMMON = "sample assay cohort plasma biopsy culture transcript pathway network reporter"


@cache
def themed_papers():
    rng = random.Random(1)
    return [_paper(rng, pmid) for pmid in range(1, 321)]


def _paper(rng, pmid):
    theme = list(THEMES)[pmid % len(THEMES)]
    disease, process, gene, words = THEMES[theme if rng.random() < 0.9 else rng.choice([*THEMES])]
    first, second = rng.sample(GROUPS[theme], 2)
    sentences = [
        f"{first}-5p and {first}-3p control {process} through {gene}.",
        f"We found no association between {second} and asthma.",
        f"{second} was raised in {rng.choice(['glioma', 'glioblastoma', 'breast cancer'])}.",
    ]
    filling = " ".join(rng.sample(words.split(), 2) + rng.sample(COMMON.split(), 4))
    abstract = [each for each in sentences if rng.random() < 0.4]
    abstract.append(f"The {filling} had qzo{chr(97 + pmid % 26)}{chr(97 + pmid // 26)} x{pmid}.")
    standing = Standing.RETRACTED if pmid % 23 == 0 else Standing.SOUND
    return paper(pmid, f"{first} in {disease}.", " ".join(abstract), standing=standing)


@cache
def counted_tags():
    tagged = (tag_paper(each, Vocabularies.bundled()) for each in themed_papers())
    return [tags for tags in tagged if tags.standing.counted]


def papers_on(*mirnas):
    return {tags.pmid for tags in counted_tags() if any(x.mirna in mirnas for x in tags.mirnas)}


def papers_saying(phrase):
    return {
        tags.pmid
        for tags in counted_tags()
        if any(set(phrase.split()) <= set(each.split()) for each in tags.terms.split(" . "))
    }


def papers_labelled(label, mirnas=None):
    """The papers on any of the miRNAs that have a disease (or a kind of it), gene or process."""
    ancestors = Vocabularies.bundled().diseases.ancestors

    def has(tags):
        links = [x for x in tags.mirnas if mirnas is None or x.mirna in mirnas]
        on_disease = any(label in ancestors(x.mesh_id) and not x.negated for x in tags.diseases)
        on_concept = any(x.id == label for x in tags.concepts)
        return (links and on_concept) or (on_disease and any(not x.negated for x in links))

    return {tags.pmid for tags in counted_tags() if has(tags)}


class DenseSpace:
    """A model's weighted matrix through a dense SVD, with U in full."""

    def __init__(self, lsi):
        matrix = np.zeros((len(lsi.terms), len(lsi.mirnas)))
        rows = np.repeat(np.arange(len(lsi.terms)), np.diff(lsi.tally.starts))
        matrix[rows, lsi.tally.columns.codes] = lsi.weights
        u, self.spectrum, vt = np.linalg.svd(matrix, full_matrices=False)
        self.scales = self.spectrum[: lsi.k]
        self.u = dict(zip(lsi.terms.all, u[:, : lsi.k], strict=True))
        self.terms = {term: row * self.scales for term, row in self.u.items()}
        self.mirnas = dict(zip(lsi.mirnas.all, vt[: lsi.k].T * self.scales, strict=True))


def unit(vector):
    return vector / np.linalg.norm(vector)


def cosine(first, second):
    return float(unit(first) @ unit(second))
