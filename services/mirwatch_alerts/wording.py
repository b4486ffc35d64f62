"""What each kind of event says."""

from collections.abc import Sequence

import msgspec

from mirwatch.api.watches import Finding, Kind, Support
from mirwatch.interests import Match, Mirna, Profile, finding
from mirwatch.snapshot.model import ANY
from mirwatch_alerts.support import Counts

PAIRS_SAID = 3  # in a summary; `support` has more


def support(paper: Profile, mirna: Mirna, mesh_id: str, counts: Counts) -> Support:
    return {
        "mirna": mirna.name,
        "level": mirna.level,
        "mesh_id": None if mesh_id == ANY else mesh_id,
        "disease": paper.names.diseases.names.get(mesh_id),
        "papers": counts.papers,
        "up": counts.up,
        "down": counts.down,
        "retracted": counts.retracted,
    }


def new_link(paper: Profile, pair: Match, *, complete: bool) -> bytes:
    found = finding(paper, pair)
    counts = Counts(1, int(found["direction"] == "up"), int(found["direction"] == "down"))
    first = "The first paper" if complete else "The first of the papers loaded"
    summary = f"{first} to link {found['mirna']} and {found['disease']}."
    return _as("new_link", found, summary, [_of_pair(paper, pair, counts)])


def contradiction(paper: Profile, pair: Match, before: Counts) -> bytes:
    found = finding(paper, pair)
    usual, most = ("up", before.up) if found["direction"] == "down" else ("down", before.down)
    summary = (
        f"{found['mirna']} is reported {found['direction']} in {found['disease']}, where {most:,} "
        f"of {before.up + before.down:,} earlier papers with a direction have it {usual}."
    )
    return _as("contradiction", found, summary, [_of_pair(paper, pair, before)])


def significant(paper: Profile, pair: Match, counts: Counts, threshold: float) -> bytes:
    found = finding(paper, pair)
    summary = (
        f"{found['mirna']} and {found['disease']} now share more papers than chance explains "
        f"({_papers(counts.papers)}, q < {threshold})."
    )
    return _as("significant", found, summary, [_of_pair(paper, pair, counts)])


def retraction(found: Finding, remaining: list[Support]) -> bytes:
    what = "Retracted." if found["retracted"] else "Under an expression of concern."
    lead = "Support that remains" if found["retracted"] else "Support, with this paper"
    said = "; ".join(map(_remaining, remaining[:PAIRS_SAID]))
    return _as("retraction", found, f"{what} {lead}: {said}." if said else what, remaining)


def _remaining(left: Support) -> str:
    subject = " and ".join(filter(None, [left["mirna"], left["disease"]]))
    return f"{_papers(left['papers'])} on {subject}"


def _papers(count: int) -> str:
    return f"{count or 'no'} paper" if count < 2 else f"{count:,} papers"


def _of_pair(paper: Profile, pair: Match, counts: Counts) -> Support:
    return support(paper, pair.mirnas[0], pair.diseases[0], counts)


def _as(kind: Kind, found: Finding, summary: str, counts: Sequence[Support]) -> bytes:
    return msgspec.json.encode({**found, "kind": kind, "summary": summary, "support": counts})
