"""The well-known genomic clusters and seed families, with their members at level mirna."""

from collections.abc import Sequence

from mirwatch.names.mirna_name import Name, split_name


def _mirs(numbers: str) -> tuple[str, ...]:
    return tuple(f"miR-{number}" for number in numbers.split())


CLUSTERS: dict[str, tuple[str, ...]] = {
    "miR-17~92": _mirs("17 18a 19a 20a 19b 92a"),
    "miR-106b~25": _mirs("106b 93 25"),
    "miR-106a~363": _mirs("106a 18b 20b 19b 92a 363"),
    "miR-15a~16": _mirs("15a 16"),
    "miR-15b~16": _mirs("15b 16"),
    "miR-23a~27a~24": _mirs("23a 27a 24"),
    "miR-23b~27b~24": _mirs("23b 27b 24"),
    "miR-29a~29b": _mirs("29a 29b"),
    "miR-29b~29c": _mirs("29b 29c"),
    "miR-30b~30d": _mirs("30b 30d"),
    "miR-34b~34c": _mirs("34b 34c"),
    "miR-1~133a": _mirs("1 133a"),
    "miR-206~133b": _mirs("206 133b"),
    "miR-99a~let-7c~125b": ("miR-99a", "let-7c", "miR-125b"),
    "miR-99b~let-7e~125a": ("miR-99b", "let-7e", "miR-125a"),
    "miR-100~let-7a~125b": ("miR-100", "let-7a", "miR-125b"),
    "miR-130b~301b": _mirs("130b 301b"),
    "miR-132~212": _mirs("132 212"),
    "miR-143~145": _mirs("143 145"),
    "miR-144~451": _mirs("144 451a"),
    "miR-181a~181b": _mirs("181a 181b"),
    "miR-181c~181d": _mirs("181c 181d"),
    "miR-183~96~182": _mirs("183 96 182"),
    "miR-191~425": _mirs("191 425"),
    "miR-192~194": _mirs("192 194"),
    "miR-194~215": _mirs("194 215"),
    "miR-193b~365": _mirs("193b 365a"),
    "miR-195~497": _mirs("195 497"),
    "miR-199a~214": _mirs("199a 214"),
    "miR-200b~429": _mirs("200b 200a 429"),
    "miR-200c~141": _mirs("200c 141"),
    "miR-216~217": _mirs("216a 216b 217"),
    "miR-221~222": _mirs("221 222"),
    "miR-224~452": _mirs("224 452"),
    "miR-290~295": _mirs("290 291a 291b 292 293 294 295"),  # rodents only
    "miR-302~367": _mirs("302a 302b 302c 302d 367"),
    "miR-371~373": _mirs("371a 372 373"),
    "miR-424~503": _mirs("424 503"),
    "miR-449a~449c": _mirs("449a 449b 449c"),
    "miR-506~514": _mirs("506 507 508 509 510 513a 514a"),
}

# Families whose members go by more than one number. Any other is the letters of its number.
FAMILIES: dict[str, tuple[str, ...]] = {
    "let-7": (*(f"let-7{letter}" for letter in "abcdefgi"), "miR-98"),
    "miR-1": _mirs("1 206"),
    "miR-15": _mirs("15a 15b 16 195 424 497"),
    "miR-16": _mirs("15a 15b 16 195 424 497"),
    "miR-17": _mirs("17 20a 20b 93 106a 106b"),
    "miR-25": _mirs("25 32 92a 92b 363 367"),
    "miR-99": _mirs("99a 99b 100"),
    "miR-103": _mirs("103a 107"),
    "miR-130": _mirs("130a 130b 301a 301b"),
    "miR-132": _mirs("132 212"),
    "miR-148": _mirs("148a 148b 152"),
    "miR-183": _mirs("96 182 183"),
    "miR-192": _mirs("192 215"),
    "miR-200": _mirs("200a 200b 200c 141 429"),
    "miR-221": _mirs("221 222"),
}

# Each was once the name of its family's first member, but authors use it for the whole family.
FAMILY_NUMBERS = frozenset(
    _mirs("10 15 19 23 26 27 29 30 34 99 106 125 130 133 135 146 148 181 193 196 199 200 208 216")
    + _mirs("302 376 449 513 516 517 518 519 520 526 548")
    + ("let-7",)
)


def _holds(members: Sequence[Name], names: Sequence[Name]) -> bool:
    return all(any(name.covers(member) for member in members) for name in names)


def _spell(names: Sequence[Name], title: Sequence[Name]) -> bool:
    """miR-17-92a spells miR-17~92; neither miR-34 nor miR-34a/b spells miR-34b~34c."""
    return len(names) >= len(title) and all(
        any(name.covers(part) or part.covers(name) for name in names) for part in title
    )


def family_of(name: Name) -> str:
    """The family that "the miR-106b family" means: miR-17."""
    if name.family in FAMILIES:
        return name.family
    return next((key for key, members in FAMILIES.items() if name.mirna in members), name.family)


def _title(cluster: str) -> list[Name]:
    first, *rest = cluster.split("~")
    return [split_name(part if "-" in part else f"miR-{part}") for part in (first, *rest)]


_PARSED = [
    (_title(cluster), [split_name(member) for member in members])
    for cluster, members in CLUSTERS.items()
]
_CLUSTERED = frozenset(member.family for _, members in _PARSED for member in members)


def cluster_members(names: Sequence[Name], *, spelled_out: bool = False) -> tuple[str, ...]:
    """The members of the cluster that goes by these names, or of both where paralogues do.

    With `spelled_out`, the names must make up the cluster's whole title.
    """
    if not _CLUSTERED.issuperset(name.family for name in names):
        return ()
    holding = [(title, members) for title, members in _PARSED if _holds(members, names)]
    if spelled_out:
        chosen = [members for title, members in holding if _spell(names, title)]
    else:
        chosen = [members for title, members in holding if _holds(title, names)]
        chosen = chosen or [members for _, members in holding[:1]]
    return tuple(dict.fromkeys(str(member) for members in chosen for member in members))
