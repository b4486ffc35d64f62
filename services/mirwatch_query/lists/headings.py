"""What a column's heading says that it holds."""

import re
import unicodedata

from mirwatch.api.queries.report import Scale

_NAME = re.compile(r"mir|microrna|name|gene|symbol|accession|feature|probe|mature|id$|^(?:x|v1)$")
_NAMES_ALONE = re.compile(
    r"mi(?:cro)?rnas|mirs$|^(?:mature|mir(?:base|na)?|microrna|genes?|feature|probe|row|names?|ids?"
    r"|symbols?|accessions?|list|x|v1)+$"
)
_FOLD = re.compile(r"fold|fc|ratio(?!n)|^rq$")
_NOT_THE_FOLD = re.compile(
    r"(?:fc|change)s[ed]|stderr|error|ci(?:low|up|[lr]$)|pval|padj|fdr|rank"
    r"|(?:odds?|hazards?|risk|rate|likelihood|gene|bg)ratio"
)
_ADJUSTED = re.compile(
    r"p(?:val(?:ue)?)?(?:adj(?!ac)|corr|bh)|(?:adj(?:usted)?|corrected|bh)p|fdr|qval|^(?:q|bh)$"
)
_RAW_P = re.compile(r"^p$|pval")


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading[:200]).lower())


def is_name(heading: str) -> bool:
    return _NAME.search(_key(heading)) is not None


def heads_a_list(heading: str) -> bool:
    """With no other heading beside it, a mere mention of "mir" may be a misspelt name."""
    return _NAMES_ALONE.search(_key(heading)) is not None


def fold_scale(heading: str) -> Scale | None:
    """The scale of a column of fold changes; None for any other column."""
    key = _key(heading)
    if not _FOLD.search(key) or _NOT_THE_FOLD.search(key):
        return None
    if "log10" in key:
        return "log10"
    return "log2" if re.search("log|lg2|l2?fc", key) else "linear"


def is_adjusted_p(heading: str) -> bool:
    key = _key(heading)
    return bool(_ADJUSTED.search(key)) and not re.search(r"log(?:10)?(?:of)?(?:p|adj|fdr|q)", key)


def is_statistic(heading: str) -> bool:
    key = _key(heading)
    return bool(
        fold_scale(heading) or is_adjusted_p(heading) or _RAW_P.search(key) or key == "basemean"
    )
