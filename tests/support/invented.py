"""Small invented papers for property tests."""

from mirwatch.records import Heading, Standing
from tests.support.library import paper

MIRNAS = [
    *("miR-21", "miR-21-5p", "miR-21-3p", "miR-155", "miR-122", "miR-34a", "miR-34b", "let-7a"),
    *("miR-16-1", "miR-146a", "miR-200c", "miR-210", "miR-223", "miR-375", "miR-126", "miR-145"),
    "the miR-17-92 cluster",
]
DISEASES = [
    *("glioma", "glioblastoma", "breast cancer", "hepatocellular carcinoma", "asthma"),
    *("chronic lymphocytic leukemia", "type 2 diabetes", "melanoma"),
]
HEADINGS = [
    Heading("D005910", "Glioma", True),
    Heading("D001249", "Asthma"),
    Heading("D006801", "Humans"),
]
WORDS = ["apoptosis", "invasion", "serum", "hypoxia", "PTEN", "cisplatin", "fibrosis", "exosome"]
SENTENCES = [
    "{mirna} was upregulated in {disease} tissues.",
    "{mirna} was downregulated in patients with {disease}.",
    "We found no association between {mirna} and {disease}.",
    "{mirna} modulates {word} and {word2}.",
    "The {word} of {disease} was measured.",
]


def invent(rng, pmid, *, breadth=3, **fields):
    """A random paper. `breadth` is how many miRNAs it may list."""

    def sentence():
        word, word2 = rng.sample(WORDS, 2)
        parts = {"mirna": rng.choice(MIRNAS), "disease": rng.choice(DISEASES)}
        return rng.choice(SENTENCES).format(word=word, word2=word2, **parts)

    listed = ", ".join(rng.sample(MIRNAS, rng.randint(0, breadth)))
    abstract = [
        *(sentence() for _ in range(rng.randint(0, 3))),
        f"We saw {listed} x{rng.randrange(99)}.",
    ]
    chosen = {
        "year": rng.randint(2005, 2020),
        "headings": tuple(rng.sample(HEADINGS, rng.randint(0, 2))),
        "standing": rng.choices(list(Standing), weights=[12, 1, 2, 1])[0],
    }
    return paper(pmid, sentence(), " ".join(abstract), **chosen | fields)
