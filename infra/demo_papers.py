"""Invented abstracts for the demo. The names in them are real; the studies are not."""

import random
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from infra.pubmed_standin import PubMed, articles

FIRST_PMID = 90_000_001
YEARS = 9


@dataclass(frozen=True)
class Field:
    disease: str
    heading: tuple[str, str]
    sample: str
    cells: str
    processes: str  # this and the two below are comma-separated, the most studied first
    up: str
    down: str


# fmt: off
FIELDS = (
    Field("breast cancer", ("D001943", "Breast Neoplasms"), "tumour tissue", "MCF-7 cells",
          "invasion,epithelial-mesenchymal transition,cell proliferation,tamoxifen resistance",
          "miR-21,miR-10b,miR-155,miR-221,miR-210", "miR-200c,miR-205,miR-145,let-7a,miR-335"),
    Field("hepatocellular carcinoma", ("D006528", "Carcinoma, Hepatocellular"), "liver tissue",
          "HepG2 cells", "cell proliferation,glycolysis,sorafenib resistance,angiogenesis",
          "miR-221,miR-21,miR-224,miR-222", "miR-122,miR-199a,miR-26a,miR-101,miR-195"),
    Field("colorectal cancer", ("D015179", "Colorectal Neoplasms"), "resected tissue",
          "HCT116 cells", "cell proliferation,invasion,Wnt signaling,oxaliplatin resistance",
          "miR-92a,miR-21,miR-31,miR-135b", "miR-143,miR-145,miR-34a,miR-200c"),
    Field("glioblastoma", ("D005909", "Glioblastoma"), "biopsies", "U87 cells",
          "invasion,temozolomide resistance,angiogenesis,cell proliferation",
          "miR-21,miR-10b,miR-221", "miR-124,miR-128,miR-7,miR-137,miR-34a"),
    Field("non-small cell lung cancer", ("D002289", "Carcinoma, Non-Small-Cell Lung"),
          "tumour tissue", "A549 cells", "cisplatin resistance,cell migration,cell proliferation",
          "miR-21,miR-210,miR-155,miR-31", "let-7a,miR-126,miR-34a,miR-486"),
    Field("pancreatic cancer", ("D010190", "Pancreatic Neoplasms"), "tumour tissue",
          "PANC-1 cells", "gemcitabine resistance,invasion,autophagy",
          "miR-196a,miR-21,miR-155,miR-210", "miR-217,miR-148a,miR-375"),
    Field("liver fibrosis", ("D008103", "Liver Cirrhosis"), "liver biopsies",
          "hepatic stellate cells", "collagen synthesis,TGF-beta signaling,cell proliferation",
          "miR-21,miR-199a,miR-214", "miR-29b,miR-122,miR-19b"),
    Field("heart failure", ("D006333", "Heart Failure"), "myocardium", "cardiomyocytes",
          "hypertrophic growth,apoptosis,collagen synthesis,oxidative stress",
          "miR-208a,miR-132,miR-21,miR-423,miR-195", "miR-133a,miR-1,miR-29b"),
    Field("atherosclerosis", ("D050197", "Atherosclerosis"), "carotid plaques", "macrophages",
          "lipid accumulation,the inflammatory response,oxidative stress",
          "miR-33a,miR-155,miR-92a,miR-146a", "miR-126,miR-145,miR-143"),
    Field("type 2 diabetes", ("D003924", "Diabetes Mellitus, Type 2"), "plasma", "beta cells",
          "impaired insulin secretion,apoptosis,lipid accumulation",
          "miR-375,miR-29a,miR-34a,miR-103a", "miR-126,miR-223,miR-26a"),
    Field("Alzheimer's disease", ("D000544", "Alzheimer Disease"), "cortex", "cortical neurons",
          "amyloid-beta formation,tau phosphorylation,synapse loss",
          "miR-146a,miR-125b,miR-34a", "miR-132,miR-107,miR-29a,miR-124"),
    Field("rheumatoid arthritis", ("D001172", "Arthritis, Rheumatoid"), "synovium",
          "synovial fibroblasts", "the inflammatory response,cytokine production,bone resorption",
          "miR-146a,miR-155,miR-223", "miR-124,miR-23b"),
)

TARGETS = {
    "miR-21": "PTEN,PDCD4", "miR-10b": "HOXD10", "miR-155": "SOCS1,INPP5D", "miR-221": "CDKN1B",
    "miR-222": "CDKN1B", "miR-210": "ISCU", "miR-200c": "ZEB1,ZEB2", "miR-205": "ZEB1",
    "let-7a": "HMGA2,KRAS", "miR-122": "CCNG1,SLC7A1", "miR-101": "EZH2", "miR-143": "KRAS",
    "miR-34a": "SIRT1,BCL2", "miR-124": "STAT3,CDK6", "miR-128": "BMI1", "miR-7": "EGFR",
    "miR-29b": "COL1A1", "miR-29a": "BACE1", "miR-107": "BACE1", "miR-33a": "ABCA1",
    "miR-146a": "TRAF6,IRAK1", "miR-126": "SPRED1,VEGFA", "miR-375": "MTPN", "miR-92a": "KLF2",
}
# fmt: on
OTHER_TARGETS = "FOXO3,SMAD7,IGF1R,CCND1,NOTCH1,KLF4,SOX4"

JOURNALS = ("Journal of Invented Results", "Imaginary RNA Reports", "Annals of Made-up Medicine")
GROUPS = ("Example Consortium", "Sample Study Group", "Fictional RNA Network")

_OPENINGS = (
    "The part that microRNAs play in {disease} is only partly understood.",
    "Patients with {disease} still lack markers that predict their course.",
    "Little is known of what drives {process} in {disease}.",
    "We asked whether {mirna} contributes to {disease}.",
)
_METHODS = (
    "We sequenced small RNAs in {sample} from {n} patients and {m} controls.",
    "Quantitative PCR was run on {sample} from a cohort of {n} patients.",
    "A microarray screen of {sample} from {n} cases was validated in {m} more.",
)
_FINDINGS = (
    "{mirna} was significantly {changed} in {disease} compared with controls.",
    "Expression of {mirna} was {changed} {fold}-fold in {sample} from patients with {disease}.",
)
# Each kind of study: its titles, and the sentences of which its abstract takes most.
_STUDIES = {
    "mechanism": (
        (
            "{mirna} {acts} {process} in {disease} by targeting {gene}.",
            "The {mirna}/{gene} axis controls {process} in {disease}.",
        ),
        (
            "In {cells}, a mimic of {mirna} {acted} {process}, and its inhibitor did the opposite.",
            "A luciferase reporter assay showed that it binds the 3' UTR of {gene}.",
            "Restoring {gene} reversed the effect on {process} and on {process2}.",
            "The result held in a mouse model.",
            "{mirna} may be a therapeutic target in {disease}.",
        ),
    ),
    "marker": (
        (
            "Circulating {mirna} as a biomarker of {disease}.",
            "{mirna} and {other} predict outcome in {disease}: a cohort study.",
        ),
        (
            "Levels of {other} were also {changed} in patients.",
            "Serum {mirna} told cases from controls with an area under the curve of 0.{auc}.",
            "It correlated with severity and with markers of {process}.",
            "In multivariate analysis it was an independent prognostic factor.",
        ),
    ),
}
_REVIEW = (
    "MicroRNAs and {process} in {disease}: a review.",
    "We review what is known of microRNAs in {disease}. Most studies concern {mirna}, {other} and "
    "{opposite}, which act on {process} and {process2}. Delivery to {cells} remains the main "
    "obstacle to therapy.",
)


@dataclass(frozen=True)
class Invented:
    pmid: int
    title: str
    abstract: str
    created: date
    heading: tuple[str, str]
    review: bool


def invent(count: int = 480, seed: int = 1, today: date | None = None) -> list[Invented]:
    """Papers in order of date, more of them each year, up to today."""
    rng, today = random.Random(seed), today or date.today()
    ages = sorted(
        (int(365 * YEARS * (1 - rng.random() ** 0.5)) for _ in range(count)), reverse=True
    )
    ages[-(count // 20 + 1) :] = [0] * (count // 20 + 1)  # so that even 1 January has a share
    days = (today - timedelta(age) for age in ages)
    return [_paper(rng, pmid, day) for pmid, day in enumerate(days, FIRST_PMID)]


def _paper(rng: random.Random, pmid: int, created: date) -> Invented:
    field = rng.choice(FIELDS)
    review = rng.random() < 0.07
    title, abstract = _REVIEW if review else _study(rng)
    facts = _facts(rng, field)
    title, abstract = title.format_map(facts), abstract.format_map(facts)
    return Invented(pmid, title, abstract, created, field.heading, review)


def _study(rng: random.Random) -> tuple[str, str]:
    titles, results = _STUDIES[rng.choice(["mechanism", "mechanism", "marker"])]
    start = [rng.choice(sentences) for sentences in (_OPENINGS, _METHODS, _FINDINGS)]
    return rng.choice(titles), " ".join(start + [each for each in results if rng.random() < 0.8])


def _two_of(rng: random.Random, listed: str) -> list[str]:
    """Earlier items are likelier, as a few names draw most of the papers."""
    ranked = enumerate(listed.split(","), 1)
    return [item for _, item in sorted(ranked, key=lambda each: each[0] * rng.expovariate(1))][:2]


def _facts(rng: random.Random, field: Field) -> dict[str, object]:
    up = rng.random() < 0.5
    mirna, other = _two_of(rng, field.up if up else field.down)
    opposite = _two_of(rng, field.down if up else field.up)[0]
    process, process2 = _two_of(rng, field.processes)
    up ^= rng.random() < 0.04  # now and then a study disagrees with the rest
    return vars(field) | {
        "mirna": mirna,
        "other": other,
        "opposite": opposite,
        "process": process,
        "process2": process2,
        "gene": _two_of(rng, TARGETS.get(mirna, OTHER_TARGETS))[0],
        "changed": rng.choice(("upregulated", "increased") if up else ("downregulated", "reduced")),
        "acts": "promotes" if up else "suppresses",
        "acted": "enhanced" if up else "restrained",
        "n": rng.randint(24, 310),
        "m": rng.randint(20, 120),
        "fold": round(rng.uniform(1.6, 6), 1),
        "auc": rng.randint(71, 93),
    }


def release(
    pubmed: PubMed,
    papers: Sequence[Invented],
    stop: threading.Event,
    *,
    share_at_once: float = 0.6,
    seconds: float = 240,
) -> threading.Thread:
    """Publish the older papers now, and the rest from a thread, over `seconds` or until `stop`.

    A quarter of the way through, one of the older papers is retracted.
    """
    older = max(1, int(len(papers) * share_at_once))
    for paper in papers[:older]:
        _publish(pubmed, paper, paper.created)
        pubmed.index(paper.pmid, dict([paper.heading]), major=paper.heading)
    later = papers[older:]

    def trickle() -> None:
        for number, paper in enumerate(later):
            if stop.wait(seconds / len(later)):
                return
            _publish(pubmed, paper, pubmed.today)
            if number == len(later) // 4:
                pubmed.retract(to_be_retracted(papers[:older]).pmid)

    thread = threading.Thread(target=trickle, daemon=True)
    thread.start()
    return thread


def to_be_retracted(papers: Sequence[Invented]) -> Invented:
    """The first paper with miR-21 in its title, so that a watch on miR-21 hears of it."""
    return next((paper for paper in papers if "miR-21 " in paper.title), papers[0])


def _publish(pubmed: PubMed, paper: Invented, created: date) -> None:
    pubmed.publish(
        paper.pmid,
        paper.title,
        paper.abstract,
        year=paper.created.year,
        created=created,
        journal=JOURNALS[paper.pmid % len(JOURNALS)],
        group=GROUPS[paper.pmid // 3 % len(GROUPS)],
        kind=articles.REVIEW if paper.review else articles.JOURNAL_ARTICLE,
    )
