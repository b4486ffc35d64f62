"""Comparing what two mirwatches answer."""

import pytest

QUESTIONS = [
    *(("associations", {"level": level, "limit": 3000}) for level in ("arm", "mirna", "family")),
    ("associations", {"panel": "nci20", "limit": 0}),
    ("associations", {"disease": "Neoplasms", "limit": 0}),
    ("search", {"q": "colorectal cancer invasion", "method": "lsi", "limit": 0}),
    ("search", {"q": "breast cancer", "limit": 0}),
    ("similar", {"mirna": ["miR-21"], "limit": 0}),
    ("terms", {"mirna": ["miR-21"]}),
    ("evidence", {"mirna": ["miR-21"], "limit": 0}),
]


def _flat(name, answer):
    """Scores may differ in their last digit between machines, or numbers of BLAS threads."""
    rows = answer["rows"]
    if name in {"search", "similar"}:
        rows = {row["mirna"]: row["score"] for row in rows}
    elif name == "terms":
        rows = sorted(row["score"] for row in rows)
    return answer["model"]["papers"], rows


def assert_same_answers(client, library):
    """A server's answers are those of a library, which is usually a clean build."""
    for name, params in QUESTIONS:
        papers, served = _flat(name, client.request("POST", name, params))
        clean_papers, clean = _flat(name, library.ask(name, **params))
        assert clean, name
        assert papers == clean_papers
        exact = name in {"associations", "evidence"}
        assert served == (clean if exact else pytest.approx(clean, abs=1e-5)), (name, params)
