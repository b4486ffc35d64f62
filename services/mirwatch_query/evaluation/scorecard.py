"""Running the tests on a gold standard, and gathering their figures."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import Any

from mirwatch.api import catalog
from mirwatch.api.queries.cancers import Cancers
from mirwatch.api.queries.evaluate import EvaluationRow, Test
from mirwatch.api.queries.validation import Validation
from mirwatch.counting import grouping
from mirwatch_query import pairs, walk
from mirwatch_query.answering import ask
from mirwatch_query.context import Context
from mirwatch_query.evaluation import mirlin, protocol
from mirwatch_query.evaluation.gold import Pair
from mirwatch_query.evaluation.protocol import FEWEST_POSITIVES, Cutoff, Ranker

DIGITS = 6


@dataclass
class Scorecard:
    context: Context
    gold: Sequence[Pair]
    rows: list[EvaluationRow] = field(default_factory=list)
    diseases: list[dict[str, Any]] = field(default_factory=list)  # the figures behind the rows

    def _add(self, test: Test, method: str, cases: int, **measures: float) -> None:
        self.rows += [
            EvaluationRow(
                test=test, method=method, measure=measure, value=round(value, DIGITS), cases=cases
            )
            for measure, value in measures.items()
        ]

    def _add_disease(
        self, test: Test, method: str, disease: str, auc: float, precision: float | None = None
    ) -> None:
        figures = {
            "auc": round(auc, DIGITS),
            "average_precision": precision and round(precision, DIGITS),
        }
        self.diseases.append({"test": test, "method": method, "disease": disease, **figures})

    def rank_diseases(self, cutoff: Cutoff) -> Iterator[None]:
        """Known and Future, for every method of `search` and of `candidates`. Yields per case."""
        context, table = self.context, pairs.table(self.context)
        baseline = {"popularity": protocol.popularity(table)}
        known = _methods(context, "search") | {
            "walk": protocol.by_walk(walk.network(context.model, table)),
            "shared_papers": protocol.shared_papers(table),
        }
        future = {"lsi": known["lsi"]} | _methods(context, "candidates")
        yield from self._rank("known", protocol.known(table, self.gold, cutoff), known | baseline)
        yield from self._rank(
            "future", protocol.future(table, self.gold, cutoff), future | baseline
        )

    def _rank(
        self, test: Test, cases: list[protocol.Case], rankers: dict[str, Ranker]
    ) -> Iterator[None]:
        if not cases:
            self.context.note(
                f"The test `{test}` is left out: no disease of the model has "
                f"{FEWEST_POSITIVES} such miRNAs among the pairs."
            )
            return
        names = self.context.vocabularies.diseases.names
        for method, ranker in rankers.items():
            scores = []
            for case in cases:
                scores.append(protocol.score(case, ranker))
                self._add_disease(test, method, names[case.mesh_id], *scores[-1])
                yield
            auc, precision = map(fmean, zip(*scores, strict=True))
            self._add(test, method, len(cases), auc=auc, map=precision)

    def test_the_index(self) -> Iterator[None]:
        model = self.context.model
        if not (groups := mirlin.groups_of(model, self.gold)):
            self.context.note("miRLiN's tests are left out: the index has none of the miRNAs.")
            return
        tests: dict[Test, mirlin.Results] = {
            "term_to_mirna": mirlin.term_to_mirna(model, groups),
            "mirna_to_term": mirlin.mirna_to_term(model, groups),
            "cohesion": mirlin.cohesion(model, groups),
        }
        for test, results in tests.items():
            aucs: dict[str, list[float]] = defaultdict(list)
            for group, method, auc in results:
                aucs[method].append(auc)
                self._add_disease(test, method, group.name, auc)
                yield
            for method in sorted(aucs, key=mirlin.METHODS.index):
                each = aucs[method]
                self._add(test, method, len(each), **_summary(test, each, len(groups)))

    def validate_the_walk(self, seed: int) -> dict[str, Any] | None:
        """On families, as miCancerna did. It needs no gold standard."""
        answer = ask(self.context, Validation(level="family", seed=seed))
        for note in answer["notes"]:
            self.context.note(note)
        if not (details := answer.get("details")):
            return None
        for method, key in (("walk", ""), ("permuted", "permuted_"), ("popularity", "popularity_")):
            self._add("leave_one_out", method, details["links"], auc=details[f"{key}auc"])
        return {**details, "sweep": answer["rows"]}

    def confirm_candidates(self) -> list[dict[str, Any]]:
        """miCancerna's Tables 3 and 4, with the pairs as the confirmation and the comparison."""
        families, papers = self._by_cancer()
        rows = ask(self.context, Cancers(level="family"))["rows"]
        curated = [row for row in rows if families[row["disease"]]]
        tops = {
            "walk": [(row["disease"], row["candidates"]) for row in curated],
            "popularity": [(row["disease"], row["most_studied"]) for row in curated],
        }
        for method, lists in tops.items():
            hits = [family in families[cancer] for cancer, top in lists for family in top]
            if hits:
                self._add("top_candidates", method, len(hits), share_confirmed=fmean(hits))
        return [
            {
                **row,
                "confirmed": [f for f in row["candidates"] if f in families[row["disease"]]],
                "gold_papers": len(papers[row["disease"]] - {0}),
            }
            for row in rows
        ]

    def _by_cancer(self) -> tuple[dict[str, set[str]], dict[str, set[int]]]:
        vocabularies = self.context.vocabularies
        cancers_of = grouping(vocabularies.diseases, "nci20")
        families, papers = defaultdict(set), defaultdict(set)
        for pair in self.gold:
            for cancer in cancers_of(pair.mesh_id or ""):
                families[cancer].add(vocabularies.mirnas.levels(pair.mirna).family)
                papers[cancer].add(pair.pmid)
        return families, papers


def _methods(context: Context, query: str) -> dict[str, Ranker]:
    methods = catalog.find(query).schema["properties"]["method"]["enum"]
    return {method: protocol.by_query(context, query, method=method) for method in methods}


def _summary(test: Test, aucs: list[float], diseases: int) -> dict[str, float]:
    """The measures that miRLiN reports."""
    if test == "cohesion":
        return {"median": median(aucs)}
    if test == "term_to_mirna":
        return {"auc": fmean(aucs), "share_above_0.7": fmean(auc > 0.7 for auc in aucs)}
    return {
        "auc": fmean(aucs),
        "share_above_0.8": fmean(auc > 0.8 for auc in aucs),
        "share_in_top_300": len(aucs) / diseases,
    }
