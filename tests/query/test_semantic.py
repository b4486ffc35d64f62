import json
import random

import pytest

from mirwatch_query import semantic
from mirwatch_query.context import Context
from tests.support.library import paper
from tests.support.themes import GROUPS, cosine, themed_papers, unit

LIST = GROUPS["liver"] + GROUPS["skin"][:5]
QUESTIONS = [
    ("terms", {"mirna": "miR-122", "limit": 0}),
    ("terms", {"q": "liver", "method": "lsi"}),
    ("similar", {"mirna": "miR-122"}),
    ("clusters", {}),
    ("clusters", {"mirna": LIST}),
    ("network", {"mirna": LIST, "term": ["liver"]}),
    ("space", {}),
    ("space", {"kind": "term"}),
    ("enrich", {"mirna": LIST}),
]


@pytest.fixture
def context(themed):
    return Context(themed.runtime, themed.model)


def scores(context, text):
    lsi = context.model.lsi
    cosines = semantic.cosines_to_text(context, text)
    return dict(zip(lsi.mirnas.all, cosines, strict=True))


def assert_points_along(context, dense, text, vector):
    expected = {name: cosine(row, vector) for name, row in dense.mirnas.items()}
    assert scores(context, text) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("text", ["x5", "liver", "liver cohort liver"])
def test_words_alone_are_the_papers_binary_query(context, dense, text):
    assert_points_along(context, dense, text, sum(dense.u[word] for word in set(text.split())))


def test_words_with_and_without_a_stored_row_add_up(context, dense):
    lsi = context.model.lsi
    stored = [lsi.terms[code] for code in lsi.common.codes.tolist()]
    others = sorted(set(lsi.terms.all) - set(stored))
    words = [*stored[-2:], *others[-2:]]
    assert len(words) == 4
    assert_points_along(context, dense, " ".join(words), sum(dense.u[word] for word in words))


def test_words_and_mirnas_weigh_half_each(context, dense):
    mirnas = dense.mirnas["miR-122"] + dense.mirnas["miR-124"]
    vector = unit(dense.u["troponin"]) + unit(mirnas)
    assert_points_along(context, dense, "hsa-miR-122-5p and microRNA-124 with troponin", vector)


def test_cosines_beyond_the_first_factor_agree_with_a_dense_svd(context, dense):
    lsi = context.model.lsi
    expected = [cosine(dense.mirnas[x][1:], dense.mirnas[y][1:]) for x in LIST for y in LIST]
    found = semantic.beyond_first_factor(lsi, lsi.mirnas.encode(LIST))
    assert found.ravel().tolist() == pytest.approx(expected, abs=1e-4)


def test_a_family_stands_for_its_members(context):
    words, names = semantic.split(context, "the miR-200 family in invasion")
    assert words == ["invasion"]
    assert {"miR-200c", "miR-141", "miR-429"} <= set(names)


def test_what_the_index_lacks_is_noted_and_ignored(context):
    assert scores(context, "liver zzzq miR-21") == scores(context, "liver")
    assert ["zzzq" in context.notes[0], "miR-21" in context.notes[1]] == [True, True]
    assert semantic.cosines_to_text(context, "zzzq") is None


def test_answers_do_not_depend_on_the_history_of_the_papers(themed, library):
    papers = random.Random(0).sample(themed_papers(), len(themed_papers()))
    library.add(*papers[:200], paper(papers[-1].pmid, "miR-21 in liver tanning."))
    library.add(*papers[200:])

    for name, params in QUESTIONS:
        answer, expected = (each.ask(name, **params) | {"model": 0} for each in (library, themed))
        assert answer["rows"], name
        assert answer == expected, name


@pytest.mark.parametrize(
    "titles",
    [
        ["MicroRNA biogenesis."],
        ["miR-122 in liver."],
        ["miR-122 and miR-370 in hepatitis C."],
        ["miR-122 in liver.", "miR-370 in skin.", "miR-375 and miR-107 in melanoma."],
    ],
)
def test_a_model_of_very_few_papers_answers_every_query(library, titles):
    library.add(*(paper(pmid, title) for pmid, title in enumerate(titles, 1)))

    for name, params in QUESTIONS:
        answer = library.ask(name, **params)
        assert json.loads(json.dumps(answer, allow_nan=False)) == answer
