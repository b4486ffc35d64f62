"""What miRBase's species codes stand for."""

HUMAN = "hsa"
MAMMALS = frozenset({
    "age", "aja", "bta", "cfa", "cgr", "chi", "cja", "cpo", "dma", "dno", "eca", "efu", "ggo",
    "hsa", "lca", "lla", "mdo", "meu", "mml", "mmr", "mmu", "mne", "nle", "oan", "oar", "ocu",
    "oga", "pal", "pbi", "pha", "ppa", "ppy", "ptr", "rno", "sbo", "sha", "sla", "ssc", "ssy",
    "tch",
})  # fmt: skip
VIRUSES = frozenset({
    "bfv", "bhv1", "bhv5", "bkv", "blv", "bpcv1", "bpcv2", "dev", "ebv", "gggpv1", "hbv", "hcmv",
    "hhv6b", "hiv1", "hsv1", "hsv2", "hvsa", "hvt", "iltv", "jcv", "kshv", "mcmv", "mcpv", "mdv1",
    "mdv2", "mghv", "prv", "ptvpv2a", "racpv", "rlcv", "rrv", "sfv", "sv40", "ttv",
})  # fmt: skip

# A viral miRNA is named after a region of the genome, which tells the virus. Where several
# viruses share a label, this is the most studied of them.
VIRUS_OF_LABEL = {
    "BART": "ebv",
    "BHRF": "ebv",
    "K": "kshv",
    "UL": "hcmv",
    "US": "hcmv",
    "H": "hsv1",
    "M": "mdv1",
    "N": "hiv1",
    "TAR": "hiv1",
    "B": "bkv",
    "J": "jcv",
    "S": "sv40",
    "rL": "rlcv",
    "rR": "rrv",
    "Ro": "hhv6b",
}


def kept_prefix(species: str) -> str:
    """The prefix that a name of this species carries: none for a mammal."""
    return f"{species}-" if species and species not in MAMMALS else ""
