from mirwatch_tagging.tagger import tag_papers


def tag_paper(paper, vocabularies, species="mammals", curated=None):
    return next(tag_papers([paper], vocabularies, species, {paper.pmid: curated or {}}))
