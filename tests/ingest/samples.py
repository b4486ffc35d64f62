"""Invented records, written in each format."""

import io

from mirwatch_ingest.files import formats, streams


def xml_day(tag, day):
    year, month, date = day.split("-")
    return f"<{tag}><Year>{year}</Year><Month>{month}</Month><Day>{date}</Day></{tag}>"


def article(
    pmid, title="miR-21 in glioma.", *, revised="", version=1, date="", inner="", after="", data=""
):
    """`inner` ends the Article, `after` follows it, and `data` is the PubmedData."""
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="{version}">{pmid}</PMID>'
        f"{xml_day('DateRevised', revised) if revised else ''}<Article><Journal><JournalIssue>"
        f"<PubDate>{date}</PubDate></JournalIssue></Journal><ArticleTitle>{title}</ArticleTitle>"
        f"{inner}</Article>{after}</MedlineCitation><PubmedData>{data}</PubmedData></PubmedArticle>"
    )


def abstract(text):
    return f"<Abstract><AbstractText>{text}</AbstractText></Abstract>"


def mesh(mesh_id, name):
    heading = f'<MeshHeading><DescriptorName UI="{mesh_id}">{name}</DescriptorName></MeshHeading>'
    return f"<MeshHeadingList>{heading}</MeshHeadingList>"


def typed(mesh_id, label):
    kind = f'<PublicationType UI="{mesh_id}">{label}</PublicationType>'
    return f"<PublicationTypeList>{kind}</PublicationTypeList>"


def link(kind, pmid):
    return (
        f'<CommentsCorrectionsList><CommentsCorrections RefType="{kind}"><RefSource>J Ex.'
        f"</RefSource><PMID>{pmid}</PMID></CommentsCorrections></CommentsCorrectionsList>"
    )


def deletion(*pmids, version=1):
    listed = "".join(f'<PMID Version="{version}">{pmid}</PMID>' for pmid in pmids)
    return f"<DeleteCitation>{listed}</DeleteCitation>"


def article_set(*records, prolog='<?xml version="1.0"?>\n'):
    body = "\n".join(records)
    return f"{prolog}<PubmedArticleSet>\n{body}\n</PubmedArticleSet>\n".encode()


def medline(pmid, title="miR-21 in glioma.", *lines):
    return "\n".join(
        [f"PMID- {pmid}", "OWN - NLM", f"TI  - {title}", *lines, "SO  - J Ex. 2020.", "", ""]
    )


def ris(*lines, title="miR-21 in glioma."):
    return "\n".join(["TY  - JOUR", f"TI  - {title}", *lines, "ER  - ", "", ""])


def entries(content):
    data = content.encode() if isinstance(content, str) else content
    return formats.read_entries(streams.read_blocks(io.BytesIO(data)))


def read(content):
    return list(entries(content))
