"""Events arranged for reading: each paper once, the weightiest on top, the rest by miRNA."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from mirwatch.api.watches import KIND_LABELS, Event, Kind, label

_WEIGHT = {kind: number for number, kind in enumerate(KIND_LABELS)}
_ON_TOP: dict[Kind, str] = {"retraction": "Retractions and concerns", "new_link": "First links"}
_UNNAMED = "Other papers"


class Entry(NamedTuple):
    event: Event  # the paper's weightiest
    notes: list[str]  # what its events say, besides that it is new


class Section(NamedTuple):
    heading: str
    entries: list[Entry]


def arrange(events: Sequence[Event]) -> list[Section]:
    by_paper, by_heading = defaultdict(list), defaultdict(list)
    for event in sorted(events, key=lambda event: (_WEIGHT[event["kind"]], -event["retracted"])):
        by_paper[event["pmid"]].append(event)
    for own in by_paper.values():
        heading = _ON_TOP.get(own[0]["kind"]) or own[0]["mirna"] or _UNNAMED
        notes = [event["summary"] for event in own if event["kind"] != "paper"]
        by_heading[heading].append(Entry(own[0], notes))
    on_top = [Section(x, by_heading.pop(x)) for x in _ON_TOP.values() if x in by_heading]
    rest = sorted(by_heading, key=lambda x: (x == _UNNAMED, -len(by_heading[x]), x))
    return on_top + [Section(heading, by_heading[heading]) for heading in rest]


def tally(events: Sequence[Event]) -> str:
    """Such as "1 retraction, 12 new papers"."""
    counts = Counter(map(label, sorted(events, key=lambda event: _WEIGHT[event["kind"]])))
    return ", ".join(f"{n} {noun.lower()}{'s' * (n != 1)}" for noun, n in counts.items())
