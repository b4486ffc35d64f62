from mirwatch.names.vocabularies import Vocabularies
from mirwatch.records import Paper
from tests.support.tagging import tag_paper


def tagged(abstract="", title="A study", species="mammals", curated=None, **fields):
    paper = Paper(pmid=1, title=title, abstract=abstract, **fields)
    return tag_paper(paper, Vocabularies.bundled(), species, curated or {})
