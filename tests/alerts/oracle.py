"""A watch's events, worked out the slow way: forwards, from plain sets of tagged papers."""

from collections import defaultdict
from itertools import product

from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.store import changes

DISEASES = DiseaseVocabulary.bundled()


def tagged(db):
    """In the order in which they were last tagged."""
    with db.read() as connection:
        found = changes.load_tags(connection, changes.all_current_ids(connection))
    return [found[number] for number in sorted(found)]


def _subjects(tags, watch):
    """The watched miRNAs and diseases that a paper has, or None if it does not match."""
    level, names, mesh_ids = watch.get("level", "mirna"), watch.get("mirna"), watch.get("disease")
    links = [x for x in tags.mirnas if not (mesh_ids and x.negated)]
    mirnas = {getattr(x, level) for x in links if not names or getattr(x, level) in names}
    if names and not mirnas:
        return None
    named = (DISEASES.ancestors(x.mesh_id) for x in tags.diseases if not x.negated)
    diseases = set(mesh_ids or ()) & set().union(*named)
    words = {term.split("-")[0] for term in tags.terms.split()}
    if (mesh_ids and not diseases) or ("forms" in watch and not words & watch["forms"]):
        return None
    return mirnas, diseases


def expected(watch, before, after):
    """Triples of kind, PMID and, for a pair's event, miRNA. Pairs are of listed diseases only."""
    old, level = {tags.pmid: tags for tags in before}, watch.get("level", "mirna")
    directions, linked, events = defaultdict(dict), set(), set()
    for is_later, tags in [(False, x) for x in before] + [(True, x) for x in after]:
        if is_later and old.get(tags.pmid) == tags:
            continue
        if tags.standing.name == "NOTICE" or not (subjects := _subjects(tags, watch)):
            continue
        is_new = is_later and tags.pmid not in old and tags.standing.counted
        if is_new:
            events.add(("paper", tags.pmid, None))
        if is_later and tags.standing.name != "SOUND":
            events.add(("retraction", tags.pmid, None))
        for pair in product(*subjects):
            way = sum(x.direction for x in tags.mirnas if getattr(x, level) == pair[0])
            said = [each for each in directions[pair].values() if each]
            against = sum(each * way < 0 for each in said)
            if is_new and pair not in linked:
                events.add(("new_link", tags.pmid, pair[0]))
            if is_new and against >= 3 and against >= 0.8 * len(said):
                events.add(("contradiction", tags.pmid, pair[0]))
            linked.add(pair)
            directions[pair][tags.pmid] = way if tags.standing.counted else 0
    return events
