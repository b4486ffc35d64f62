from dataclasses import KW_ONLY
from typing import Annotated, Literal

from typing_extensions import TypedDict

from mirwatch.api.base import Many, Params, Text, described, parameters

TermKind = Literal["word", "disease", "process", "gene"]
Vocabulary = Literal["all", "disease", "process", "gene"]


class TermRow(TypedDict):
    term: str
    score: float
    kind: TermKind
    id: str  # as a further `term` of `evidence`, it lists the row's papers
    papers: int  # of the query's counted papers, those that have the term
    term_papers: int  # the same among all counted papers on miRNAs


@parameters
class Terms(Params[TermRow]):
    """Rank the terms that describe some miRNAs, a text, or both. `details.evidence` holds the
    parameters with which `evidence` lists the query's papers."""

    columns = ("term", "kind", "score", "papers", "term_papers")

    mirna: Annotated[Many[Text], described("One or more miRNAs.")] = ()
    _: KW_ONLY
    q: Annotated[Text | None, described("Any text. It may name miRNAs too.")] = None
    vocabulary: Annotated[Vocabulary, described("Only terms of this kind.")] = "all"
    method: Annotated[
        Literal["best", "lsi"], described("`lsi` is miRLiN's cosine with every single word.")
    ] = "best"

    def __post_init__(self) -> None:
        if not (self.mirna or self.q):
            raise ValueError("Give `mirna`, `q` or both")
        if self.method == "lsi" and self.vocabulary != "all":
            raise ValueError("The method `lsi` ranks single words, so it takes no `vocabulary`")


QUERY = Terms
