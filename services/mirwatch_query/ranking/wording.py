"""The sentence with which a row explains itself."""

from collections.abc import Sequence

from mirwatch_query.reading import Part

AS_POPULARITY = " Popularity alone would put it about here."


def part(of: Part) -> str:
    kind = {"mirna": "miRNA"}.get(of.kind, of.kind)
    return of.text if of.kind == "phrase" else f"{of.label} ({kind})"


def reported(papers: int, own: int) -> str:
    return (
        f"Reported in {papers:,} of its {own:,} papers." if own > 1 else "Reported in its 1 paper."
    )


def inferred(method: str, via: Sequence[str], own: int) -> str:
    if via:
        how = "diseases shared with" if method == "walk" else "its papers on"
        return f"Inferred from {how} {' and '.join(via)}."
    if method == "lsi":
        return "Inferred from the wording of its papers."
    return f"Ranked by how widely it is studied: {own:,} {'papers' if own > 1 else 'paper'}."
