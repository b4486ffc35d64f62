"""What a watch would have caught lately."""

import numpy as np

from mirwatch.api.watches import Preview
from mirwatch.interests import Interest, Profile, finding, names_of
from mirwatch.snapshot.columns import Array
from mirwatch.store.watches import Topic
from mirwatch.tags import LEVELS
from mirwatch_query import matching
from mirwatch_query.context import Context
from mirwatch_query.reading import Part
from mirwatch_query.subjects import mask

SHOWN = 20


def preview(context: Context, topic: Topic) -> Preview:
    """The newest of the matching papers from the last two years that have any paper."""
    if context.served is None or not len(context.served.corpus.papers):
        return {"rows": [], "total": 0, "since": None, "notes": context.notes}
    names, papers = names_of(context.vocabularies), context.model.corpus.papers
    interest = Interest(topic, names)
    since = max(0, min(int(papers.year.max()), int(context.model.manifest.built_at[:4])) - 1)
    is_recent = (papers.counted | papers.retracted) & (papers.year >= since)
    rows = np.flatnonzero(is_recent & _matching(context, interest))
    newest = rows[np.lexsort((-rows, -papers.year[rows]))][:SHOWN].tolist()
    tagged = context.tags(newest)
    profiles = (Profile(tagged[row], names) for row in newest)
    found = [finding(paper, match) for paper in profiles if (match := interest.match(paper))]
    return {"rows": found, "total": len(rows), "since": since or None, "notes": context.notes}


def _matching(context: Context, interest: Interest) -> Array:
    """`Interest.match`, asked of every paper at once."""
    corpus = context.model.corpus
    parts = [Part(x.kind, " ".join(x.words or x.ids), x.ids, x.words) for x in interest.terms]
    wanted = matching.having(context, parts)
    if interest.diseases:
        below = map(names_of(context.vocabularies).descendants, interest.diseases)
        wanted &= mask(corpus, matching.of_descriptors(corpus, set[str]().union(*below)).papers)
    if interest.mirnas:
        links = corpus.mirnas
        rows = np.concatenate(
            [
                links.at(at).rows_of(x.name for x in interest.mirnas if x.level == at)
                for at in LEVELS
            ]
        )
        rows = rows[~links.negated[rows]] if interest.of_disease else rows
        wanted &= mask(corpus, links.paper[rows])
    return wanted
