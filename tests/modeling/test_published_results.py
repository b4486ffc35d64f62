"""The two papers' own results, from the real abstracts up to 2013."""

import pytest

MICANCERNA_TABLE_1 = [
    *(("leukemia", mirna) for mirna in ("miR-15", "miR-16", "miR-181", "miR-223")),
    *(("non-Hodgkin lymphoma", mirna) for mirna in ("miR-155", "miR-17")),
    ("liver cancer", "miR-122"),
    ("lung cancer", "let-7"),
    ("breast cancer", "miR-21"),
    ("thyroid cancer", "miR-221"),
]


@pytest.mark.parametrize("panel", ["all", "nci20"])
def test_micancernas_strongest_pairs_are_in_their_cancers_top_ten(to_2013, panel):
    def top(cancer):
        return to_2013.column(
            "associations", "mirna", disease=cancer, level="family", panel=panel, limit=10
        )

    missed = [(cancer, mirna) for cancer, mirna in MICANCERNA_TABLE_1 if mirna not in top(cancer)]

    assert len(missed) <= 1, missed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("choriocarcinoma", {"miR-199b", "miR-34a", "miR-141", "miR-145", "miR-373", "let-7g"}),
        ("meningioma", {"miR-128", "miR-200a", "miR-335", "miR-219"}),
    ],
)
def test_mirlins_examples_come_out(to_2013, text, expected):
    top = to_2013.column("search", "mirna", q=text, method="lsi", limit=15)

    assert len(expected - set(top)) <= 1, top


def test_the_spectrum_has_mirlins_shape(to_2013):
    lsi = to_2013.model.lsi

    assert lsi.k / len(lsi.mirnas) == pytest.approx(0.65, abs=0.05)
    assert lsi.spectrum[0] / lsi.spectrum.sum() == pytest.approx(0.03, abs=0.01)
