"""Whether a paper is about miRNAs."""

import re

from mirwatch.records import Paper

_TOPIC = re.compile(
    r"mi(?:cro)?[\W_]{0,3}(?:rna|rnp|ribonucleic)|mirs?\W{0,3}\d|\bmirs\b|omirs?\b|\b(?:let\W?7|lin\W4)",
)


def is_about_mirnas(paper: Paper) -> bool:
    names = (each.name for each in (*paper.headings, *paper.supplements))
    return _TOPIC.search("\n".join((paper.text, *names)).lower()) is not None
